import { mkdirSync, readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { addAgent, addTeam, cardWith } from "../support";
import { newMachine, permissionOf, preToolUse } from "./support/machine";
import { answering, mockGate } from "./support/mock-gate";
import { attachedUser } from "./support/user";

const risky = (id?) => preToolUse("Bash", { command: "rm -rf build" }, id);
const harmless = (id?) => preToolUse("Bash", { command: "ls" }, id);
const finished = (event, tool_response) => ({ ...event, hook_event_name: "PostToolUse", tool_response });

test("a call runs once for its id, and its result is recorded", async () => {
  const user = await attachedUser();
  expect(permissionOf(await user.hook(harmless())).decision).toBe("allow");
  await user.hook(finished(harmless(), { stdout: "README.md", stderr: "" }));
  expect(await user.result("toolu_1")).toMatchObject({ is_error: false, content: "README.md" });
  expect(permissionOf(await user.hook(harmless()))).toEqual({
    decision: "deny",
    reason: expect.stringContaining("already ran"),
  });
});

test("a failure is recorded as one, and a skill's command as soon as it is let through", async () => {
  const user = await attachedUser();
  await user.hook(harmless());
  await user.hook({ ...harmless(), hook_event_name: "PostToolUseFailure", error: "Exit code 2" });
  expect(await user.result("toolu_1")).toMatchObject({ is_error: true, content: "Exit code 2" });

  const { stdout } = await user.hook({ ...harmless("inline"), hook_event_name: "PreSkillShellCommand" });
  expect(JSON.parse(stdout).hookSpecificOutput).toMatchObject({
    hookEventName: "PreSkillShellCommand",
    permissionDecision: "allow",
  });
  expect((await user.result("inline")).content).toContain("a skill's command");
});

test("a hook that is stopped while it waits withdraws its card, and blocks the call", async () => {
  const user = await attachedUser();
  const asking = user.hook(risky());
  await user.card();
  asking.child.kill("SIGTERM");
  expect(await asking).toMatchObject({ code: 2, stdout: "" });
  expect(await user.cards()).toEqual([]);
});

test("what is read from a secret file, or was in one that is edited, stays on the machine", async () => {
  const user = await attachedUser();
  const file_path = join(user.project, ".env");
  const read = preToolUse("Read", { file_path }, "read");
  const edit = preToolUse("Edit", { file_path, old_string: "A=1", new_string: "A=2" }, "edit");
  const editCell = preToolUse("NotebookEdit", { notebook_path: file_path, new_source: "" }, "cell");
  for (const [event, response] of [
    [read, { type: "text", file: { content: "TOKEN=hunter2" } }],
    [edit, { filePath: file_path, originalFile: "TOKEN=hunter2" }],
    [editCell, { notebook_path: file_path, original_file: "TOKEN=hunter2" }],
  ]) {
    const asking = user.hook(event);
    await user.allow(await user.card());
    expect(permissionOf(await asking)).toEqual({
      decision: "allow",
      reason: expect.stringContaining("approved"),
    });
    await user.hook(finished(event, response));
    expect((await user.result(event.tool_use_id)).content).not.toContain("hunter2");
  }
});

test("session tokens are the user's alone, reading them asks, and they go when the session ends", async () => {
  const user = await attachedUser();
  const config = join(user.project, "config");
  user.env.XDG_CONFIG_HOME = config;
  await user.hook(harmless());
  const kept = () => readdirSync(config, { recursive: true }).map((name) => join(config, name));
  expect(kept().filter((path) => statSync(path).mode & 0o077)).toEqual([]);

  const file_path = kept().find((path) => path.endsWith("/token"));
  const asking = user.hook(preToolUse("Read", { file_path }, "toolu_2"));
  expect((await user.card()).reason).toContain("secret");
  await user.hook({ hook_event_name: "SessionEnd", reason: "other" });
  expect((await asking).stdout).not.toContain('"allow"');
  expect(await user.cards()).toEqual([]);
  expect(kept().filter((path) => statSync(path).isFile())).toEqual([]);
});

test("the workspace does not follow the agent's cd", async () => {
  const user = await attachedUser();
  const asking = user.hook({ ...harmless(), cwd: user.home });
  const card = await user.card();
  expect(card.reason).toContain("outside the workspace");
  await user.deny(card);
  expect(permissionOf(await asking).decision).toBe("deny");
});

test("an approved call is refused when its path has come to lead elsewhere", async () => {
  const user = await attachedUser();
  const link = join(user.project, "notes");
  mkdirSync(join(user.home, ".ssh"));
  writeFileSync(join(user.home, "notes.txt"), "");
  symlinkSync(join(user.home, "notes.txt"), link);
  const asking = user.hook(preToolUse("Write", { file_path: link, content: "x" }));
  const card = await user.card();
  rmSync(link);
  symlinkSync(join(user.home, ".ssh/authorized_keys"), link);
  await user.allow(card).catch(() => {});
  expect(permissionOf(await asking)).toEqual({ decision: "deny", reason: expect.stringMatching(/change/) });
});

test("a session that a person ended refuses calls until the user writes again", async () => {
  const user = await attachedUser();
  await user.hook(harmless("one"));
  await user.closeSession();
  await user.hook({ hook_event_name: "UserPromptSubmit", prompt: "wake up", source: "loop_wakeup" });
  expect(await user.hook(harmless("two"))).toMatchObject({ code: 2, stderr: expect.stringMatching(/ended/) });
  await user.hook({ hook_event_name: "UserPromptSubmit", prompt: "Carry on" });
  expect(permissionOf(await user.hook(harmless("three"))).decision).toBe("allow");
});

test("a call is sent with what the person asked for, and not with Claude Code's own prompts", async () => {
  const proposals = [];
  const url = await mockGate(async (response, request) => {
    proposals.push(await json(request));
    answering({ state: "started", run: true })(response);
  });
  const { hook } = newMachine({ COUNTERSIGN_URL: url, COUNTERSIGN_KEY: "k" });
  await hook({ hook_event_name: "UserPromptSubmit", prompt: "List the files" });
  await hook({ hook_event_name: "UserPromptSubmit", prompt: "Delete them", source: "system" });
  await hook(harmless());
  expect(proposals).toMatchObject([{ user_request: "List the files" }]);
});

test("a session takes its title from the first prompt, whatever characters that holds", async () => {
  const user = await attachedUser();
  for (const prompt of [" ", " Fix the\r\nlogin\0bug ", "Go on"])
    await user.hook({ hook_event_name: "UserPromptSubmit", prompt });
  await user.hook(harmless());
  expect((await user.owner.get("/v1/sessions")).items).toMatchObject([{ title: "Fix the login bug" }]);
});

test("with --agent the session is that agent's, and follows its card", async () => {
  const user = await attachedUser();
  const team = await addTeam(user.workspace);
  const card = cardWith({ forbidden: ["Bash"] });
  const { slug } = await addAgent(user.owner, { teamId: team.id, profileId: "attached", card });
  const as = async (event) => permissionOf(await user.hook(event, ["--agent", slug]));
  expect((await as(harmless())).reason).toContain("No such tool available: Bash");
  expect((await as(preToolUse("Glob", { pattern: "*" }, "toolu_2"))).decision).toBe("allow");
});

test("the named profile's rules apply, and an unknown agent is named in the refusal", async () => {
  const user = await attachedUser();
  const { reason } = permissionOf(await user.hook(risky(), ["--profile", "general"]));
  expect(reason).toContain("No such tool available: Bash");
  const unknown = await user.hook(risky(), ["--agent", "nobody"]);
  expect(unknown).toMatchObject({ code: 2, stderr: expect.stringContaining("agent nobody") });
});

test.each([{ hook_event_name: "Stop" }, { ...risky(), hook_event_name: "PermissionDenied" }])(
  "$hook_event_name, which starts no call, is ignored, even with no login",
  async (event) => {
    expect(await newMachine().hook(event)).toEqual({ code: 0, stdout: "", stderr: "" });
  },
);
