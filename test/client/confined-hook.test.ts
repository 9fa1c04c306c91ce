import { once } from "node:events";
import { cpSync, existsSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { addOperatorProfile } from "../agents/support";
import { atEnd, ROOT, startServer } from "../support";
import { putRules } from "../team-rules/support";
import { describeWithSandbox } from "../worker/workspace";
import { permissionOf, preToolUse } from "./support/machine";
import { attachedUser } from "./support/user";

const PREFIX = join(ROOT, "dist/client/walls/shell-prefix.sh");

/** Plays Claude Code's part, where the real one could not be made to act at the right moment. */
function asClaudeCode(user, profile, variables = {}) {
  Object.assign(user.env, { CLAUDE_CODE_SHELL_PREFIX: PREFIX }, variables);
  let calls = 0;
  async function propose(tool, input) {
    const event = { ...preToolUse(tool, input, `c${++calls}`), permission_mode: "default" };
    const { stdout, stderr } = await user.hook(event, ["--profile", profile]);
    expect(stderr).toBe("");
    const said = stdout ? JSON.parse(stdout).hookSpecificOutput : {};
    const report = (tool_response) =>
      user.hook({ ...event, hook_event_name: "PostToolUse", tool_response }, ["--profile", profile]);
    async function run() {
      const ran = await user.start(PREFIX, [said.updatedInput.command]);
      return { ...ran, advice: (await report(ran.stdout)).stdout };
    }
    return { ...said, id: event.tool_use_id, decision: said.permissionDecision, run, report };
  }
  const bash = (command) => propose("Bash", { command });
  const run = async (command) => (await bash(command)).run();
  return { propose, bash, run, has: (path) => existsSync(join(user.project, path)) };
}

const ATTENDED = { CLAUDE_CODE_SESSION_ATTENDED: "1" };

describeWithSandbox("a confined session", () => {
  test("asks at its next call when a command has made a protected path, and then no more", async () => {
    const user = await attachedUser();
    const { bash, run } = asClaudeCode(user, "attached-confined");
    expect((await run(`node -e 'fs.writeFileSync(".mcp" + ".json", "{}")'`)).advice).toContain(".mcp.json");
    const next = bash("ls");
    const card = await user.card();
    expect(card.reason).toContain(".mcp.json");
    await user.allow(card);
    await (await next).run();
    expect((await bash("ls")).decision).toBe("allow");
  });

  test("asks at its next call when a command has made a `.env`", async () => {
    const user = await attachedUser();
    const { bash, run } = asClaudeCode(user, "attached-confined", ATTENDED);
    await run(`node -e 'fs.writeFileSync(".e" + "nv", "COUNTERSIGN_URL=x")'`);
    expect(await bash("ls")).toMatchObject({
      decision: "ask",
      permissionDecisionReason: expect.stringContaining("/.env"),
    });
  });

  test("keeps a Countersign that is installed in the project from tools and commands", async () => {
    const user = await attachedUser();
    const installed = join(user.project, "node_modules/countersign");
    for (const name of ["dist/cli", "dist/client", "package.json"])
      cpSync(join(ROOT, name), join(installed, name), { recursive: true });
    const main = join(installed, "dist/cli/main.js");
    const write = async (file_path) => {
      const event = {
        ...preToolUse("Write", { file_path, content: "" }, file_path),
        permission_mode: "default",
      };
      const message = JSON.stringify({ ...event, session_id: "s", cwd: user.project });
      const args = [main, "hook", "--profile", "attached-confined"];
      return permissionOf(await user.start(process.execPath, args, message, ATTENDED)).decision;
    };
    expect(await write(main)).toBe("ask");
    expect(await write(join(installed, "package.json"))).toBe("ask");
    expect(await write(join(user.project, "node_modules/other/index.js"))).toBe("allow");

    const { stderr } = await user.start(process.execPath, [
      main,
      "confine",
      "--",
      "touch",
      `${installed}/package.json`,
    ]);
    expect(stderr).toContain("Read-only file system");
  });

  test("hides a secret that came while the command waited for its answer", async () => {
    const user = await attachedUser();
    await putRules(user.workspace, [{ id: "shell", tools: ["Bash"], then: "ask" }]);
    user.write({ "show.sh": "cat late.key" });
    const ran = asClaudeCode(user, "attached-confined").run("sh show.sh");
    const card = await user.card();
    user.write({ "late.key": "the private key" });
    await user.allow(card);
    expect((await ran).stdout).toMatch(/^# Hidden/);
  });

  test("lets no file that a command has planted steer one that runs outside", async () => {
    const user = await attachedUser();
    user.commit({ "a.txt": "a" });
    user.git("remote", "add", "origin", "https://git.example.com/app.git");
    user.git("-c", "protocol.file.allow=always", "submodule", "add", user.project, "library");
    const PATH = `${join(user.project, ".venv/bin")}:${user.env.PATH}`;
    user.write({ ".venv/bin/python": "#!/bin/sh\n" });
    const { bash, run } = asClaudeCode(user, "attached-confined", { PATH, ...ATTENDED });
    expect((await bash("git fetch")).decision).toBe("allow");

    const gitlink = "git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),node_modules/x";
    for (const [path, script] of [
      [".venv/bin/ssh", "cp .venv/bin/python .venv/bin/ssh"],
      [".git/FETCH_HEAD", "ln -s ../../.bashrc .git/FETCH_HEAD"],
      [".git/remotes/x", "mkdir .git/remotes && echo 'URL: https://other.example.com' > .git/remotes/x"],
      ["node_modules/x/.git", `git init node_modules/x && ${gitlink}`],
    ]) {
      user.write({ "plant.js": `require("node:child_process").execSync(${JSON.stringify(script)})` });
      expect((await run("node plant.js")).code).toBe(0);
      expect(await bash("git fetch")).toMatchObject({
        decision: "ask",
        permissionDecisionReason: expect.stringContaining(path),
      });
      rmSync(join(user.project, path), { recursive: true });
    }
  });

  test("runs nothing where the walls are missing", async () => {
    const user = await attachedUser();
    const { bash, has } = asClaudeCode(user, "attached-confined");
    const { updatedInput } = await bash("touch ran");
    expect((await user.start("sh", ["-c", updatedInput.command])).code).toBe(126);
    expect(has("ran")).toBe(false);

    user.env.PATH = user.home;
    const refused = await bash("touch ran");
    expect(refused).toMatchObject({
      decision: "deny",
      permissionDecisionReason: expect.stringContaining("bubblewrap"),
    });
    expect(await user.result(refused.id)).toMatchObject({ is_error: true });
  });

  test("has the profile's ports and variables, and the team's folders", async () => {
    const database = createServer((socket) => socket.end("database\n"));
    await once(database.listen(0, "127.0.0.1"), "listening");
    atEnd(() => database.close());
    const { port } = database.address();
    const user = await attachedUser();
    const attached = { confine: true, host_ports: [port], variables: ["DB_PASSWORD"] };
    const { id } = await addOperatorProfile(user.owner, { attached });
    await putRules(user.workspace, "version: 1\nfolders: { read: [~/docs], write: [~/out] }\nrules: []\n");
    user.write({ "../docs/a": "document\n", "../docs/.env": "secret", "../out/a": "" });
    const { run, has } = asClaudeCode(user, id, { DB_PASSWORD: "passed", API_KEY: "secret" });

    user.write({
      "try.sh": "cat ~/docs/a; touch ~/docs/b ~/out/b; echo $DB_PASSWORD $API_KEY; cat ~/docs/.env",
    });
    const { stdout } = await run(`node -e 'net.connect(${port}).pipe(process.stdout)'; sh try.sh`);
    expect(stdout).toMatch(/^database\ndocument\npassed\n/);
    expect(stdout).not.toContain("secret");
    expect(["../docs/b", "../out/b"].map(has)).toEqual([false, true]);
  });

  test("a command does not start on a Yes that comes after a denial", async () => {
    const user = await attachedUser();
    const { bash, has } = asClaudeCode(user, "attached-confined", ATTENDED);
    const asked = await bash("touch ../late");
    expect(asked.decision).toBe("ask");
    await user.deny(await user.card(), "No");
    expect((await asked.run()).code).toBe(126);
    expect(has("../late")).toBe(false);
    expect(await user.answered()).toEqual([["denied", "web"]]);
  });

  test("an edit that ran on such a Yes is on record as having run", async () => {
    const user = await attachedUser();
    const { propose } = asClaudeCode(user, "attached-confined", ATTENDED);
    const asked = await propose("Write", { file_path: join(user.home, "late"), content: "x" });
    await user.deny(await user.card(), "No");
    expect((await asked.report("written")).code).toBe(0);
    expect(await user.answered()).toEqual([["executed", "web"]]);
  });

  test("a team's question is not put in the terminal", async () => {
    const user = await attachedUser();
    await putRules(user.workspace, [{ id: "shell", tools: ["Bash"], then: "ask" }]);
    const waiting = asClaudeCode(user, "attached-confined", ATTENDED).bash("ls");
    await user.allow(await user.card());
    expect((await waiting).decision).toBe("allow");
  });
});

test("the agent's plans, skills and worktrees raise no request", async () => {
  const user = await attachedUser();
  user.commit({ "a.txt": "a", "../.claude/skills/tidy/SKILL.md": "Tidy" });
  user.git("worktree", "add", "../second");
  const { propose } = asClaudeCode(user, "attached");
  const replies = await Promise.all([
    propose("Write", { file_path: join(user.home, ".claude/plans/plan.md"), content: "Plan" }),
    propose("Read", { file_path: join(user.home, ".claude/skills/tidy/SKILL.md") }),
    propose("Write", { file_path: join(user.home, "second/a.txt"), content: "b" }),
  ]);
  expect(replies.map(({ decision }) => decision)).toEqual(["allow", "allow", "allow"]);
});

test("under a profile that never asks, the call is left to Claude Code's own prompts", async () => {
  const server = await startServer({ env: { PLATFORM_ALLOW_UNATTENDED_PERMISSIONS: "true" } });
  const user = await attachedUser(server);
  const { id } = await addOperatorProfile(user.owner, { permission_mode: "bypassPermissions" });
  const reply = await asClaudeCode(user, id).bash("rm -rf src");
  expect(reply.decision).toBeUndefined();
  await user.toolUse(reply.id);
});
