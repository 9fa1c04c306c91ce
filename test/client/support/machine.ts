import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { atEnd, CLI } from "../../support";

export const FILESYSTEM_SERVER = require.resolve("@modelcontextprotocol/server-filesystem/dist/index.js");

/** Not `/tmp`, which is another folder to a confined session. */
const HOMES = "/var/tmp";

/** A user's machine: an empty home folder, a project in it, and the commands that they would run there. */
export function newMachine(variables = {}) {
  const home = realpathSync(mkdtempSync(join(HOMES, "countersign-client-")));
  const project = join(home, "project");
  mkdirSync(project);
  atEnd(() => rmSync(home, { recursive: true, force: true }));
  const env = { PATH: process.env.PATH, HOME: home, ...variables };

  /** Resolves when the program ends. Its `child` is there at once. A null input stays open. */
  function start(program, args, input = "", moreEnv = {}) {
    const child = spawn(program, args, { cwd: project, env: { ...env, ...moreEnv } });
    atEnd(() => child.kill());
    const output = { stdout: "", stderr: "" };
    child.stdout.on("data", (chunk) => (output.stdout += chunk));
    child.stderr.on("data", (chunk) => (output.stderr += chunk));
    child.stdin.on("error", () => {});
    if (input !== null) child.stdin.end(input);
    const ended = new Promise((resolve) => child.on("close", (code) => resolve({ code, ...output })));
    return Object.assign(ended, { child });
  }

  const countersign = (args, input?, moreEnv?) => start(process.execPath, [CLI, ...args], input, moreEnv);

  /** Writes files, by their paths from the project. */
  function write(files) {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(project, name)), { recursive: true });
      writeFileSync(join(project, name), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
    }
  }

  const git = (...args) => execFileSync("git", args, { cwd: project, env, encoding: "utf8", stdio: "pipe" });

  /** Makes the project a repository, with these files committed. */
  function commit(files) {
    write({ ...files, "../.gitconfig": "[user]\nname = Ada\nemail = ada@example.com\n" });
    git("init");
    git("add", "--all");
    git("commit", "--message", "Start");
  }

  const hook = (event, flags = []) =>
    countersign(["hook", ...flags], JSON.stringify({ session_id: home, cwd: project, ...event }), {
      CLAUDE_PROJECT_DIR: project,
    });

  const filesystemProxy = (flags = []) => [
    ...["mcp", "--name", "files", ...flags],
    ...["--", process.execPath, FILESYSTEM_SERVER, project],
  ];

  async function mcpClient(args = filesystemProxy()) {
    const client = new Client({ name: "test", version: "1" });
    const command = { command: process.execPath, args: [CLI, ...args], env, stderr: "ignore" };
    await client.connect(new StdioClientTransport(command));
    atEnd(() => client.close());
    return client;
  }

  /** Sends what the official client would not. One request at a time. */
  function rawMcpClient(args) {
    const ended = countersign(args, null);
    const lines = createInterface(ended.child.stdout)[Symbol.asyncIterator]();
    const send = (message) => ended.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
    return {
      ended,
      notify: (method, params) => send({ method, params }),
      async exchange(line) {
        ended.child.stdin.write(`${line}\n`);
        return (await lines.next()).value;
      },
      async request(method, params) {
        send({ id: 1, method, params });
        return JSON.parse((await lines.next()).value).result;
      },
    };
  }

  return {
    ...{ home, project, env, start, countersign, write, git, commit },
    ...{ hook, filesystemProxy, mcpClient, rawMcpClient },
  };
}

export function preToolUse(tool_name, tool_input, tool_use_id = "toolu_1") {
  return { hook_event_name: "PreToolUse", tool_name, tool_input, tool_use_id };
}

/** What a finished run of the hook told Claude Code. */
export function permissionOf({ code, stdout, stderr }) {
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  const { permissionDecision, permissionDecisionReason } = JSON.parse(stdout).hookSpecificOutput;
  return { decision: permissionDecision, reason: permissionDecisionReason };
}
