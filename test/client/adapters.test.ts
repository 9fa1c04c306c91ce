import { join } from "node:path";
import { findAdapter } from "../../client/adapters";
import { translate } from "../../client/hook/dialect";
import { handleMessage } from "../../client/hook/life-cycle";
import { decide, defaultRules, inspect, localFiles } from "../../policy";
import { newMachine } from "./support/machine";
import { attachedUser } from "./support/user";

/** An agent with names of its own, no call ids, and little patience. */
async function otherAgent() {
  const user = await attachedUser();
  jest.replaceProperty(process, "env", { ...user.env, XDG_CONFIG_HOME: join(user.home, "config") });
  const adapter = {
    id: "other",
    title: "Other",
    dialect: { view: { tool: "Read", fields: { path: "file_path" } }, sh: { tool: "Bash" } },
    waitSeconds: 0,
    read: (event) => ({ sessionId: "s", workspace: user.project, cwd: user.project, ...event }),
    write: (reply) => reply,
  };
  const hook = (event) => handleMessage(event, { adapter, target: {}, signal: new AbortController().signal });
  return { ...user, hook };
}

afterEach(() => jest.restoreAllMocks());

test("another agent's call is judged under our names, and by the field that the agent reads", async () => {
  const { hook, card, session } = await otherAgent();
  const view = (input) => hook({ type: "call", call: { tool: "view", input } });
  expect(await view({ path: "README.md" })).toMatchObject({ decision: "allow" });
  expect(await view({ path: ".env", file_path: "README.md" })).toMatchObject({ decision: "deny" });
  expect(await card()).toMatchObject({ tool: "Read", input: { file_path: ".env" } });
  expect((await session()).title).toBe("Other in project");
});

test("a call with no id that outlasts the hook keeps its request, runs once, and has its result", async () => {
  const { hook, allow, card, event } = await otherAgent();
  const call = { tool: "sh", input: { command: "rm -rf build" } };
  const propose = () => hook({ type: "call", call });
  expect((await propose()).reason).toContain("Call again");
  await propose();
  await allow(await card());
  expect((await propose()).decision).toBe("allow");
  await hook({ type: "result", call, isError: false, output: "removed" });
  expect(await event("tool_result")).toMatchObject({ content: "removed" });
  expect((await propose()).decision).toBe("deny");
});

describe("each agent's tools are inspected like ours", () => {
  const machine = newMachine();
  machine.commit({ "src/a.ts": "", "conf/tls.key": "", ".gitignore": "logs\n", "logs/.env": "" });
  const patch = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");
  const MESSAGES = {
    codex: (tool_name, tool_input) => ({ hook_event_name: "PreToolUse", tool_name, tool_input }),
    gemini: (tool_name, tool_input) => ({ hook_event_name: "BeforeTool", tool_name, tool_input }),
    copilot: (toolName, toolArgs) => ({ toolName, toolArgs }),
  };
  const read = (name, tool, input) => {
    const ids = { session_id: "s", sessionId: "s", tool_use_id: "c", cwd: machine.project };
    return findAdapter(name).read({ ...ids, ...MESSAGES[name](tool, input) }, {});
  };

  test.each([
    ["codex", "apply_patch", { command: patch("*** Update File: src/a.ts", "*** Add File: b") }, "in_range"],
    ["codex", "apply_patch", { command: patch("*** Add File: b", "  *** Add File: ../c ") }, "outside_write"],
    [
      "codex",
      "apply_patch",
      { command: patch("*** Update File: b\r", "*** Move to: .codex/x\r") },
      "protected_write",
    ],
    ["codex", "apply_patch", { command: patch("*** Delete File: src/a.ts") }, "file_removal"],
    ["codex", "apply_patch", { command: "nonsense" }, "invalid_input"],
    ["codex", "Bash", { command: `apply_patch <<'E'\n${patch("*** Add File: .env")}\nE\n` }, "secret_write"],
    [
      "codex",
      "Bash",
      { command: `apply_patch <<'E'\n${patch("*** Add File: b")}\nE\ncat .env\nE` },
      "secret_read",
    ],
    ["codex", "Bash", { command: "bash" }, expect.not.stringMatching("in_range")],
    ["gemini", "run_shell_command", { command: "touch x", dir_path: ".." }, "outside_write"],
    ["gemini", "run_shell_command", { command: "# Countersign: unconfined\nls" }, "leaves_sandbox"],
    ["gemini", "read_many_files", { include: ["**/*.ts"] }, "in_range"],
    ["gemini", "read_many_files", { include: ["src/a.ts", "logs/*"] }, "secret_read"],
    ["gemini", "read_many_files", { include: ["../*.ts"] }, expect.stringContaining("outside")],
    ["gemini", "grep_search", { pattern: "a", dir_path: "conf" }, "secret_read"],
    ["gemini", "list_directory", { dir_path: "src" }, "in_range"],
    ["gemini", "list_directory", { dir_path: ".." }, "outside_read"],
    ["gemini", "replace", { file_path: ".gemini/settings.json" }, "protected_write"],
    ["copilot", "view", JSON.stringify({ path: "conf/tls.key" }), "secret_read"],
    ["copilot", "apply_patch", patch("*** Add File: .github/hooks/x.json"), "protected_write"],
    ["copilot", "grep", { pattern: "a", paths: ["src", "conf"] }, "secret_read"],
    ["copilot", "grep", { pattern: "a", path: "src" }, "in_range"],
  ])("%s %s %j", (name, tool, input, rule) => {
    const { call, cwd } = read(name, tool, input);
    const files = localFiles({ workspace: machine.project, cwd, home: machine.home });
    const effects = inspect(translate(call, findAdapter(name).dialect), files);
    expect(decide(effects, defaultRules()).rule).toEqual(rule);
  });

  test("Gemini CLI is not left to guess at a path", () => {
    const { call } = read("gemini", "replace", { file_path: "settings.json" });
    expect(call.input.file_path).toBe(join(machine.project, "settings.json"));
    expect(() => read("gemini", "read_file", { file_path: "%2Eenv" })).toThrow("decodes");
  });
});

test("Claude Code's hook leaves alone the other agents that read its settings", async () => {
  const event = { hook_event_name: "preToolUse", cursor_version: "2", tool_name: "Shell" };
  expect(await newMachine().hook(event)).toEqual({ code: 0, stdout: "", stderr: "" });
});

test("Copilot CLI, which keeps a hook's error from its model, gets it as a denial", async () => {
  const event = { sessionId: "s", toolName: "bash", toolArgs: { command: "ls" } };
  expect(JSON.parse((await newMachine().hook(event, ["copilot"])).stdout)).toEqual({
    permissionDecision: "deny",
    permissionDecisionReason: expect.stringContaining("countersign login"),
  });
});
