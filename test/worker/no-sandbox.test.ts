import {
  addPerson,
  allow,
  bash,
  newWorkspace,
  openRequests,
  script,
  startScript,
  startServer,
  toolResults,
} from "../support";

const FIX = "bubblewrap";
const READ = { tool: "Read", input: { file_path: "README.md" } };

let ws, owner;
beforeAll(async () => {
  ({ owner } = ws = await newWorkspace(await startServer({ env: { COUNTERSIGN_SANDBOX: "off" } })));
});

const isolationOf = async (id) =>
  (await owner.graphql(`{ session(id: "${id}") { isolation } }`)).session.isolation;

test("an owner's session runs directly, is marked so, and takes messages from that owner only", async () => {
  const id = await startScript(owner, [bash("ls README.md")]);
  expect(await toolResults(owner, id)).toMatchObject([{ content: "README.md" }]);
  expect(await isolationOf(id)).toBe("DIRECT");

  const otherOwner = await addPerson(ws, "owner");
  const message = [`/v1/sessions/${id}/messages`, { message: "hello" }];
  expect(await otherOwner.refusal("POST", ...message)).toBe("403 FORBIDDEN role");
  expect(await owner.refusal("POST", ...message)).toBe("202");
});

test("what only the sandbox makes harmless asks", async () => {
  const id = await startScript(owner, [
    [bash("git push origin HEAD:topic"), bash("git config core.pager less")],
  ]);
  await openRequests(owner, id, 2);
});

test("in anyone else's session file tools work in the workspace, and an approval gets no further", async () => {
  const admin = await addPerson(ws, "admin");
  const outside = { tool: "Read", input: { file_path: __filename } };
  const id = await startScript(admin, [READ, bash("ls"), outside]);
  await allow(admin, id, (await openRequests(admin, id))[0].request_id);
  const refused = { is_error: true, content: expect.stringContaining(FIX) };
  expect(await toolResults(admin, id)).toMatchObject([{ is_error: false }, refused, refused]);

  await owner.post(`/v1/sessions/${id}/messages`, { message: script([bash("ls")]) });
  expect(await toolResults(owner, id, 2)).toMatchObject([refused]);
  expect(await isolationOf(id)).toBe("NONE");
});

test("a server with a public address runs no commands directly, not even an owner's", async () => {
  const key = await owner.key(["sessions:read", "sessions:write"]);
  await ws.server.stop();
  await ws.server.start({ PUBLIC_URL: "https://countersign.example" });
  const id = await startScript(key, [bash("ls")]);
  expect(await toolResults(key, id)).toMatchObject([
    { is_error: true, content: expect.stringContaining(FIX) },
  ]);
});
