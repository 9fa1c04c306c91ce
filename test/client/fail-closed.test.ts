import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { openSession } from "../../client";
import { eventually, startServer } from "../support";
import { newMachine, permissionOf, preToolUse } from "./support/machine";
import { answering, mockGate } from "./support/mock-gate";
import { attachedUser } from "./support/user";

const readme = preToolUse("Read", { file_path: "README.md" });

function stoppingShort(response) {
  response.writeHead(200, { "content-length": 100 });
  response.write('{"state":"started","run":true}', () => response.destroy());
}

/** Makes one call through each client, and returns what each said instead of running it. */
async function refusals(url) {
  const { hook, mcpClient, project } = newMachine({ COUNTERSIGN_URL: url, COUNTERSIGN_KEY: "key-value" });
  const path = join(project, "out.txt");
  const run = jest.fn();
  const [hooked, proxied, thrown] = await Promise.all([
    hook(readme),
    mcpClient().then((client) => client.callTool({ name: "write_file", arguments: { path, content: "x" } })),
    openSession({ url, key: "key-value" })
      .then((session) => session.wrap("create_task", run)({}))
      .catch((error) => error),
  ]);
  expect(hooked).toMatchObject({ code: 2, stdout: "" });
  expect(proxied.isError).toBe(true);
  expect(existsSync(path)).toBe(false);
  expect(thrown.name).toBe("CountersignError");
  expect(run).not.toHaveBeenCalled();
  return [hooked.stderr, proxied.content[0].text, thrown.message];
}

test.concurrent.each([
  ["hung", () => {}, "no answer in 10 s"],
  ["down", undefined, "ECONNREFUSED"],
  ["answering with a web page", (response) => response.end("<html>Sign in</html>"), "no JSON object"],
  ["hanging up", (response) => response.destroy(), "Cannot reach"],
  ["stopping short", stoppingShort, "Cannot reach"],
  ["saying to run a pending call", answering({ state: "pending", run: true }), "a call that is pending"],
])("with the server %s, the hook, proxy and library refuse the call and say why", async (_, fault, why) => {
  for (const refusal of await refusals(await mockGate(fault))) {
    expect(refusal).toContain(why);
    expect(refusal).not.toContain("key-value");
  }
});

test.concurrent(
  "calls that wait in the hook, proxy and library keep their cards when the server is killed",
  async () => {
    const server = await startServer();
    const user = await attachedUser(server);
    const [client, session] = await Promise.all([
      user.mcpClient(user.filesystemProxy(["--wait-seconds", "120"])),
      openSession({ url: user.url, key: user.key }),
    ]);
    const path = join(user.project, "note.txt");
    const run = jest.fn(() => "created");
    const [onprogress, onWaiting] = [jest.fn(), jest.fn()];
    const outcomes = Promise.all([
      user.hook(preToolUse("Bash", { command: "rm -rf build" })),
      client.callTool(
        { name: "write_file", arguments: { path, content: "hi" } },
        { onprogress, resetTimeoutOnProgress: true },
      ),
      session.wrap("create_task", run)({}, { onWaiting }),
    ]);
    await user.hasCards(3);
    await eventually(() =>
      expect([onprogress, onWaiting].map(({ mock }) => mock.calls.length)).not.toContain(0),
    );
    const cards = await user.cards();

    await server.kill();
    await server.start();
    expect(await user.cards()).toEqual(cards);
    for (const card of cards) await user.allow(card);

    const [hooked, proxied, created] = await outcomes;
    expect(permissionOf(hooked).decision).toBe("allow");
    expect(proxied.isError).toBeUndefined();
    expect(readFileSync(path, "utf8")).toBe("hi");
    expect(created).toBe("created");
    expect(run).toHaveBeenCalledTimes(1);
  },
);

test.concurrent("the proxy does not withdraw a card for which it tells the model to call again", async () => {
  const paths = [];
  const url = await mockGate((response, request) => {
    if (paths.push(request.url) === 1) answering({ state: "pending", run: false })(response);
    else response.writeHead(500).end();
  });
  const client = await newMachine({ COUNTERSIGN_URL: url, COUNTERSIGN_KEY: "k" }).mcpClient();
  const { content } = await client.callTool({ name: "write_file", arguments: {} });
  expect(content[0].text).toMatch(/^Not run.*status 500.*call again/);
  expect(paths).toEqual(["/gate/calls", "/gate/calls"]);
});

test.concurrent.each([
  ["no state", answering({ run: true })],
  ["a word for run", answering({ state: "started", run: "true" })],
  ["null", answering(null)],
  ["an error status", (response) => response.writeHead(500).end('{"state":"started","run":true}')],
  ["a redirect", (response) => response.writeHead(307, { location: "/" }).end()],
])("an answer with %s runs nothing", async (_, fault) => {
  const run = jest.fn();
  const session = await openSession({ url: await mockGate(fault), key: "k" });
  await expect(session.wrap("create_task", run)({})).rejects.toMatchObject({ code: "BAD_ANSWER" });
  expect(run).not.toHaveBeenCalled();
});

test.concurrent.each([
  ["no event", [], "", "hook event"],
  ["an event with no name", [], "{}", "hook_event_name"],
  [
    "a call in an unknown event",
    [],
    JSON.stringify({ ...readme, hook_event_name: "preToolUse" }),
    "preToolUse",
  ],
  ["an unknown option", ["--agnet", "a"], JSON.stringify(readme), "--agnet"],
  ["an agent and a profile", ["--agent", "a", "--profile", "p"], JSON.stringify(readme), "not both"],
  ["no login", [], JSON.stringify({ ...readme, session_id: "s", cwd: "/" }), "countersign login"],
])("the hook blocks the call when given %s", async (_, flags, input, why) => {
  const result = await newMachine().countersign(["hook", ...flags], input);
  expect(result).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(why) });
});
