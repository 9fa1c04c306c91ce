import {
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { CLI } from "../support";
import { describeWithSandbox } from "../worker/workspace";
import { newMachine } from "./support/machine";

const OWN_SETTINGS = {
  permissions: { allow: ["Bash(ls:*)"] },
  hooks: {
    PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "./lint" }] }],
    Stop: [{ hooks: [{ type: "command", command: "say done" }] }],
  },
};

function setUp(text?) {
  const machine = newMachine();
  const path = join(machine.project, ".claude/settings.local.json");
  mkdirSync(join(machine.project, ".claude"));
  if (text !== undefined) writeFileSync(path, text);
  const connect = (...flags) => machine.countersign(["connect", "claude-code", ...flags]);
  return { ...machine, path, connect, settings: () => JSON.parse(readFileSync(path, "utf8")) };
}

test("adds a blocking hook with absolute paths, which outlasts any request, and keeps the rest", async () => {
  const { connect, settings } = setUp(JSON.stringify(OWN_SETTINGS));
  const { code, stderr } = await connect("--agent", "support");
  expect(code).toBe(0);
  expect(stderr).toContain("countersign login");

  const { permissions, hooks } = settings();
  expect(permissions).toEqual(OWN_SETTINGS.permissions);
  expect(hooks.Stop).toEqual(OWN_SETTINGS.hooks.Stop);
  expect(hooks.PreToolUse[0]).toEqual(OWN_SETTINGS.hooks.PreToolUse[0]);
  const [ours] = hooks.PreToolUse[1].hooks;
  expect(ours.command.replaceAll("'", "")).toBe(`${process.execPath} ${CLI} hook --agent support`);
  expect(ours.onFailure).toBe("block");
  expect(ours.timeout).toBeGreaterThan(24 * 60 * 60);
  expect(hooks.PreSkillShellCommand).toEqual([{ hooks: [ours] }]);
});

test("an event whose list is null counts as having no hooks", async () => {
  const { connect, settings } = setUp('{"hooks": {"PreToolUse": null}}');
  expect((await connect()).code).toBe(0);
  expect(settings().hooks.PreToolUse).toHaveLength(1);
});

test("running it again replaces the hooks, and undoing it gives back the file as it was", async () => {
  const original = `${JSON.stringify(OWN_SETTINGS, null, "\t")}\n`;
  const { connect, settings, path } = setUp(original);
  await connect("--agent", "support");
  await connect("--profile", "general");
  expect((await connect("--profile", "general")).stdout).toContain("already");
  expect(settings().hooks.SessionEnd).toEqual([
    { hooks: [expect.objectContaining({ command: expect.stringMatching(/hook --profile general$/) })] },
  ]);
  await connect("--undo");
  expect(readFileSync(path, "utf8")).toBe(original);
});

test("--user writes through a link to the user's settings, and keeps them private", async () => {
  const { connect, home, path } = setUp();
  const [link, real] = [join(home, ".claude/settings.json"), join(home, "dotfiles.json")];
  writeFileSync(real, '\ufeff{\r\n  "model": "opus"\r\n}\r\n', { mode: 0o600 });
  mkdirSync(join(home, ".claude"));
  symlinkSync(real, link);
  await connect("--user");
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(statSync(real).mode & 0o777).toBe(0o600);
  expect(JSON.parse(readFileSync(real, "utf8"))).toMatchObject({
    model: "opus",
    hooks: { PreToolUse: [{}] },
  });
  expect(existsSync(path)).toBe(false);
});

test.each(['{"env": {"TOKEN": hunter2}}', "[]", '{"hooks": {"PreToolUse": "x"}}'])(
  "leaves settings that it cannot read alone, and quotes none of them: %s",
  async (text) => {
    const { connect, path } = setUp(text);
    const { code, stderr } = await connect();
    expect(code).toBe(1);
    expect(stderr).toContain(path);
    expect(stderr).not.toContain("hunter2");
    expect(readFileSync(path, "utf8")).toBe(text);
  },
);

test("an agent's name stays one word when a shell runs the hook's command", async () => {
  const { connect, settings, start } = setUp();
  await connect("--agent", "it's $(echo) one");
  const { command } = settings().hooks.PreToolUse[0].hooks[0];
  const { stdout } = await start("sh", ["-c", `printf '%s\\n' ${command}`]);
  expect(stdout.split("\n").at(-2)).toBe("it's $(echo) one");
});

test("the hook is in the command list, and has help", async () => {
  const { countersign } = newMachine();
  expect((await countersign(["--help"])).stdout).toMatch(/^ {2}hook /m);
  expect((await countersign(["hook", "--help"])).stdout).toContain("--agent");
});

describeWithSandbox("the choice of profile", () => {
  const commandIn = (settings) => settings().hooks.PreToolUse[0].hooks[0].command;

  test("a new connection is confined, and undoing it leaves nothing", async () => {
    const { connect, settings } = setUp('{"env": {"A": "b"}}');
    expect((await connect()).stdout).toContain("The walls hold");
    expect(commandIn(settings)).toMatch(/--profile attached-confined$/);
    expect(existsSync(settings().env.CLAUDE_CODE_SHELL_PREFIX)).toBe(true);
    await connect("--undo");
    expect(settings()).toEqual({ env: { A: "b" } });
  });

  test("without walls it says why, and the connection stays as it is once they hold", async () => {
    const { countersign, connect, settings, home } = setUp();
    const withoutWalls = (...flags) => countersign(["connect", "claude-code", ...flags], "", { PATH: home });
    expect((await withoutWalls("--profile", "attached-confined")).code).toBe(1);
    expect((await withoutWalls()).stdout).toContain("bubblewrap is not installed");
    expect((await connect()).stdout).toContain("add --profile attached-confined");
    expect(commandIn(settings)).toMatch(/ hook$/);
    expect(settings().env).toBeUndefined();
  });

  test("a shell prefix of the person's own is kept", async () => {
    const { connect, settings } = setUp('{"env": {"CLAUDE_CODE_SHELL_PREFIX": "/bin/mine"}}');
    expect((await connect()).stdout).toContain("of your own");
    expect(settings().env.CLAUDE_CODE_SHELL_PREFIX).toBe("/bin/mine");
  });
});

test("it names the worktrees that it does not cover", async () => {
  const { connect, commit, git, home } = setUp();
  commit({ "a.txt": "a" });
  git("worktree", "add", "../second");
  expect((await connect("--watch")).stderr).toContain(join(home, "second"));
});

test("--managed prints the settings, and changes no file", async () => {
  const { connect, path } = setUp();
  const { stdout, stderr } = await connect("--managed", "--agent", "support");
  expect(JSON.parse(stdout).hooks.PreToolUse[0].hooks[0].command).toMatch(/hook --agent support$/);
  expect(stderr).toContain("managed-settings.json");
  expect(existsSync(path)).toBe(false);
});

test.each(["codex", "gemini", "copilot"])(
  "%s, which runs a call whose hook fails, is blocked when the hook's program is gone",
  async (name) => {
    const { countersign, start } = newMachine();
    const { hooks } = JSON.parse((await countersign(["connect", name, "--managed"])).stdout);
    const command = (hooks.PreToolUse ?? hooks.BeforeTool)?.[0].hooks[0].command ?? hooks.preToolUse[0].bash;
    const { code, stderr } = await start("sh", ["-c", command.replace("main.js", "moved.js")]);
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining("did not allow") });
  },
);

test("the comments in Gemini CLI's settings stay", async () => {
  const { countersign, write, project } = newMachine();
  write({ ".gemini/settings.json": '{\n  // Mine\n  "ui": { "theme": "dark" }\n}\n' });
  await countersign(["connect", "gemini", "--watch"]);
  expect(readFileSync(join(project, ".gemini/settings.json"), "utf8")).toMatch(/\/\/ Mine.*BeforeTool/s);
});
