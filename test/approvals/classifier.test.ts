import { atEnd, attach, bash, newWorkspace, startScript, startServer, toolResults } from "../support";
import { startMessagesApi, textOf } from "../support/messages-api";

const KEY = "sk-ant-not-a-real-key";
const says = (verdict, reason = "Because.") => ({ text: JSON.stringify({ reason, verdict }) });

const REPLIES = {
  fine: says("allow"),
  harmful: says("deny", "It deletes the backups."),
  slow: new Promise(() => {}),
  limited: { status: 429, error: "rate_limit_error" },
  broken: { status: 500, error: "api_error" },
  prose: { text: "I would allow this." },
  unsure: says("maybe"),
  silent: { text: "" },
  overloaded: jest.fn(() => says("allow")).mockReturnValueOnce({ status: 529, error: "overloaded_error" }),
  older: ({ output_config }) =>
    output_config.effort
      ? {
          status: 400,
          error: "invalid_request_error",
          message: "This model does not support the effort parameter.",
        }
      : says("allow"),
  forbidden: jest.fn(() => ({ status: 403, error: "permission_error" })),
};

let model, server, owner, gate;
beforeAll(async () => {
  model = await startMessagesApi((request) => {
    const reply = REPLIES[/rm (\w+)/.exec(textOf(request.messages[0].content))[1]];
    return typeof reply === "function" ? reply(request) : reply;
  });
  atEnd(() => model.close().catch(() => {}));
  server = await startServer({
    env: { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: model.url, CLASSIFIER_TIMEOUT_SECONDS: "2" },
  });
  ({ owner } = await newWorkspace(server));
  gate = await attach(owner, { profile_id: "claude-coding-auto" });
});

const remove = (word, id = word) =>
  gate.call(id, "Bash", { command: `rm ${word}` }, { user_request: "Tidy up." });

test("the classifier is asked once, with the request and the call, and its verdict stands", async () => {
  expect([await remove("fine"), await remove("fine")]).toMatchObject(Array(2).fill({ run: true }));
  expect(model.requests).toHaveLength(1);
  expect(JSON.parse(model.requests[0].messages[0].content)).toEqual({
    user_request: "Tidy up.",
    call: { tool: "Bash", input: { command: "rm fine" } },
  });
  expect(await remove("harmful")).toMatchObject({
    state: "denied",
    cause: "policy",
    reason: expect.stringContaining("It deletes the backups."),
  });
});

test("what is in range, and what the fixed rules deny, never reaches it", async () => {
  const asked = model.requests.length;
  expect((await gate.harmless()).run).toBe(true);
  for (const command of ["cat .env", "git push --force origin main", "gh pr merge 3"]) {
    expect(await gate.call(command, "Bash", { command })).toMatchObject({ state: "denied", cause: "policy" });
  }
  expect(model.requests).toHaveLength(asked);
});

test("in a hosted turn it gets the person's message, and never a tool's output", async () => {
  const id = await startScript(owner, [bash("git rev-parse HEAD"), bash("rm fine -f")], {
    profile_id: "claude-coding-auto",
    repository_id: "sample-app",
  });
  const [commit, removed] = await toolResults(owner, id);
  expect(removed.state).toBe("executed");
  const sent = JSON.stringify(model.requests.at(-1));
  expect(sent).toContain("GATE-SPEC");
  expect(sent).not.toContain(commit.content.trim());
});

test.each([
  ["slow", "no answer in 2 s"],
  ["limited", "rate-limited"],
  ["broken", "status 500"],
  ["prose", "could not be parsed"],
  ["unsure", "could not be parsed"],
  ["silent", "could not be parsed"],
])("a classifier that is %s gives a denial with the cause", async (word, cause) => {
  expect(await remove(word)).toMatchObject({
    state: "denied",
    cause: "policy",
    reason: expect.stringContaining(cause),
  });
});

test("replay takes its answers as recorded", async () => {
  const { workspace } = await owner.get("/v1/auth/me");
  expect(await owner.post(`/v1/workspaces/${workspace.id}/replay`)).toMatchObject({ total: 14, changed: 0 });
});

test("it is asked for low effort with room to think, and for no effort if the model has no such setting", async () => {
  expect(model.requests[0]).toMatchObject({ max_tokens: 8192, output_config: { effort: "low" } });
  expect((await remove("older")).run).toBe(true);
});

test("an overloaded classifier is asked again, and one that refuses the key is not", async () => {
  expect((await remove("overloaded")).run).toBe(true);
  expect(REPLIES.overloaded).toHaveBeenCalledTimes(2);
  expect((await remove("forbidden")).reason).toContain("status 403");
  expect(REPLIES.forbidden).toHaveBeenCalledTimes(1);
});

test("one that is down or has no key gives a denial, and the key is never logged", async () => {
  await model.close();
  expect((await remove("fine", "down")).reason).toContain("cannot be reached");
  expect(server.output()).not.toContain(KEY);
  const keyless = await attach((await newWorkspace()).owner, { profile_id: "claude-coding-auto" });
  expect(await keyless.risky()).toMatchObject({ state: "denied", reason: expect.stringContaining("no key") });
});
