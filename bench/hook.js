// The hook's time on an allowed call, and what confinement adds to a command, against starting Node to do nothing:
// npm run build && node bench/hook.js
const { execFileSync, spawn, spawnSync } = require("node:child_process");
const { randomUUID } = require("node:crypto");
const { once } = require("node:events");
const { mkdirSync, mkdtempSync, rmSync, writeFileSync } = require("node:fs");
const { tmpdir } = require("node:os");
const { join } = require("node:path");
const { createInterface } = require("node:readline");
const { median } = require("./server/measure");

const CLI = join(__dirname, "../dist/cli/main.js");
const WARM_UP_ROUNDS = 10;
const ROUNDS = 40;
const HOOK_LIMIT = 3;
const CONFINEMENT_LIMIT = 0.6;
const FILES_BY_FOLDER = 20;
const FOLDERS = 1_000;
const PREFIX = join(__dirname, "../dist/client/walls/shell-prefix.sh");

const home = mkdtempSync(join(tmpdir(), "countersign-bench-"));
const project = join(home, "project");
// Variables such as NODE_EXTRA_CA_CERTS slow every start of Node, which would flatter the ratio.
const env = { PATH: process.env.PATH, HOME: home, CLAUDE_CODE_SHELL_PREFIX: PREFIX };

const calls = {
  Read: { file_path: join(project, "README.md") },
  Bash: { command: "git status --short && grep -n Project README.md | head -5" },
};

function run(program, args, input) {
  const startedAt = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, { cwd: project, env, input, encoding: "utf8" });
  if (status !== 0) throw new Error(stderr);
  return { ms: performance.now() - startedAt, stdout };
}

const node = (args, input) => run(process.execPath, args, input);

/** The times of one call: the hook before it, a command's start, and the hook after it. */
function timeCall(tool_name, profile) {
  const call = { tool_name, tool_input: calls[tool_name], tool_use_id: randomUUID() };
  const hook = (event) =>
    node(
      [CLI, "hook", "--profile", profile],
      JSON.stringify({ session_id: "bench", cwd: project, ...call, ...event }),
    );
  const before = hook({ hook_event_name: "PreToolUse" });
  const { permissionDecision, updatedInput } = JSON.parse(before.stdout).hookSpecificOutput;
  const isConfined = tool_name === "Bash" && profile === "attached-confined";
  if (permissionDecision !== "allow" || isConfined !== Boolean(updatedInput)) throw new Error(before.stdout);
  // Only the line that the hook put in front is run, so the command's own time is left out.
  const start = isConfined ? run(PREFIX, [updatedInput.command.split("\n")[0]]) : run("/bin/sh", ["-c", ":"]);
  const after = hook({ hook_event_name: "PostToolUse", tool_response: "" });
  return { before: before.ms, start: start.ms, after: after.ms };
}

function fillRepository() {
  for (let n = 0; n < FOLDERS; n++) {
    const folder = join(project, `package-${n % 25}`, `part-${n}`);
    mkdirSync(folder, { recursive: true });
    for (let file = 0; file < FILES_BY_FOLDER; file++) writeFileSync(join(folder, `module-${file}.ts`), "");
  }
  writeFileSync(calls.Read.file_path, "# Project\n");
  writeFileSync(join(project, ".env"), "KEY=1\n");
  execFileSync("git", ["init", "--quiet", project]);
}

async function logIn(server, bootstrapToken) {
  let url;
  for await (const line of createInterface(server.stdout)) {
    url = /listening on (\S+)/.exec(line)?.[1];
    if (url) break;
  }
  server.stdout.resume();
  const owner = { email: "owner@example.com", password: randomUUID(), display_name: "Owner" };
  const workspace = { workspace_name: "Bench", workspace_slug: "bench" };
  await fetch(`${url}/v1/auth/bootstrap`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ bootstrap_token: bootstrapToken, ...owner, ...workspace }),
  });
  node([CLI, "login", "--url", url, "--email", owner.email], owner.password);
}

function measure() {
  const rounds = Array.from({ length: WARM_UP_ROUNDS + ROUNDS }, () => ({
    node: node(["-e", "0"]).ms,
    read: timeCall("Read", "attached"),
    plain: timeCall("Bash", "attached"),
    confined: timeCall("Bash", "attached-confined"),
  })).slice(WARM_UP_ROUNDS);
  const nodeMs = median(rounds.map((round) => round.node));
  function report(name, timeOf, limit) {
    const ms = median(rounds.map(timeOf));
    const within = limit ? ` (limit ${limit})` : "";
    console.log(`${name.padEnd(34)} ${ms.toFixed(0).padStart(4)} ms  ${(ms / nodeMs).toFixed(2)}${within}`);
    if (ms / nodeMs > limit) process.exitCode = 1;
  }
  const added = (step) => (round) => round.confined[step] - round.plain[step];

  report("node -e 0", (round) => round.node);
  report("hook, Read", ({ read }) => read.before, HOOK_LIMIT);
  report("hook, Bash", ({ plain }) => plain.before, HOOK_LIMIT);
  report("hook, confined Bash", ({ confined }) => confined.before, HOOK_LIMIT);
  report("confinement adds to a command", added("start"), CONFINEMENT_LIMIT);
  report("confinement adds to the hook", added("before"));
  report("confinement adds to the report", added("after"));
}

async function main() {
  fillRepository();
  const bootstrapToken = randomUUID();
  const server = spawn(process.execPath, [CLI, "serve", "--port", "0", "--data", join(home, "data")], {
    env: { ...env, BOOTSTRAP_TOKEN: bootstrapToken },
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exited = once(server, "exit");
  try {
    await logIn(server, bootstrapToken);
    measure();
  } finally {
    server.kill();
    await exited;
    rmSync(home, { recursive: true });
  }
}

main();
