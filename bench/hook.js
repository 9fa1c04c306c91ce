// The hook's time on an allowed call, against starting Node to do nothing: npm run build && node bench/hook.js
const { spawn, spawnSync } = require("node:child_process");
const { randomUUID } = require("node:crypto");
const { once } = require("node:events");
const { mkdirSync, mkdtempSync, rmSync, writeFileSync } = require("node:fs");
const { tmpdir } = require("node:os");
const { join } = require("node:path");
const { createInterface } = require("node:readline");
const { median } = require("./server/measure");

const CLI = join(__dirname, "../dist/cli/main.js");
const WARM_UP_ROUNDS = 20;
const ROUNDS = 60;
const LIMIT = 3;

const home = mkdtempSync(join(tmpdir(), "countersign-bench-"));
const project = join(home, "project");
// Variables such as NODE_EXTRA_CA_CERTS slow every start of Node, which would flatter the ratio.
const env = { PATH: process.env.PATH, HOME: home };

const calls = {
  Read: { file_path: join(project, "README.md") },
  Bash: { command: "git status --short && grep -n Project README.md | head -5" },
};

function node(args, input) {
  const startedAt = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { env, input, encoding: "utf8" });
  if (status !== 0) throw new Error(stderr);
  return { ms: performance.now() - startedAt, stdout };
}

function timeHook(tool_name) {
  const call = { tool_name, tool_input: calls[tool_name], tool_use_id: randomUUID() };
  const event = { hook_event_name: "PreToolUse", session_id: "bench", cwd: project, ...call };
  const { ms, stdout } = node([CLI, "hook"], JSON.stringify(event));
  if (JSON.parse(stdout).hookSpecificOutput.permissionDecision !== "allow") throw new Error(stdout);
  return ms;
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
    Read: timeHook("Read"),
    Bash: timeHook("Bash"),
  })).slice(WARM_UP_ROUNDS);
  const medianOf = (name) => median(rounds.map((round) => round[name]));

  console.log(`node -e 0   ${medianOf("node").toFixed(0)} ms`);
  for (const tool of Object.keys(calls)) {
    const ratio = medianOf(tool) / medianOf("node");
    console.log(`hook, ${tool}  ${medianOf(tool).toFixed(0)} ms, ${ratio.toFixed(2)} times (limit ${LIMIT})`);
    if (ratio > LIMIT) process.exitCode = 1;
  }
}

async function main() {
  mkdirSync(project);
  writeFileSync(calls.Read.file_path, "# Project\n");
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
