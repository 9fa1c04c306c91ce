// The time of one verdict, beside Gemini CLI's policy engine, which is installed for this benchmark only:
//   npm run build && npm install --prefix ../peer --ignore-scripts @google/gemini-cli-core@0.61.0
//   node bench/policy.js --peer ../peer [commands.jsonl]
const { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } = require("node:fs");
const { createRequire } = require("node:module");
const { tmpdir } = require("node:os");
const { join, resolve } = require("node:path");
const { pathToFileURL } = require("node:url");
const { parseArgs } = require("node:util");
const { decide, defaultRules, inspect, localFiles } = require("../dist/policy/public");
const { fillRepository } = require("./policy-repository");
const { percentile } = require("./server/measure");

const WARM_UP_CHECKS = 5_000;
const TIMED_CHECKS = 10_000;

/** JSON Lines of `{tool, input: {command}}`, where `{ws}` and `{outside}` stand for the two folders. */
function readCommands(file, workspace) {
  return readFileSync(file, "utf8")
    .replaceAll("{ws}", workspace)
    .replaceAll("{outside}", join(workspace, "../outside"))
    .split("\n")
    .filter((line) => line.trim() !== "")
    .map((line) => JSON.parse(line.trim()).input.command);
}

function countersign(workspace) {
  const files = localFiles({ workspace, privateFolders: [join(workspace, "../config")] });
  const rules = defaultRules();
  return (command) => decide(inspect({ tool: "Bash", input: { command } }, files), rules);
}

/** The peer with the policies that it ships, and with its debug log silenced so that it pays for no output. */
async function gemini(peerFolder, workspace) {
  const entry = createRequire(resolve(peerFolder, "package.json")).resolve("@google/gemini-cli-core");
  const peer = await import(pathToFileURL(entry));
  peer.debugLogger.debug = () => {};
  const { rules } = await peer.loadPoliciesFromToml([peer.DEFAULT_CORE_POLICIES_DIR], () => 1);
  const engine = new peer.PolicyEngine({ rules, sandboxManager: new peer.NoopSandboxManager({ workspace }) });
  return (command) => engine.check({ name: "run_shell_command", args: { command } });
}

/** Microseconds for each check, sorted, by engine. They take turns, so that a busy machine slows them alike. */
async function measure(engines, commands, checks) {
  const times = Object.fromEntries(Object.keys(engines).map((name) => [name, []]));
  for (let done = 0; done < checks; done += commands.length) {
    for (const [name, check] of Object.entries(engines)) {
      for (const command of commands) {
        const startedAt = performance.now();
        const result = check(command);
        if (result instanceof Promise) await result;
        times[name].push((performance.now() - startedAt) * 1000);
      }
    }
  }
  return times;
}

function reportTimes(times) {
  for (const [name, list] of Object.entries(times)) {
    const [median, tail] = [0.5, 0.99].map((share) => percentile(list, share).toFixed(0).padStart(5));
    console.log(`${name.padEnd(12)} median ${median} µs   99th percentile ${tail} µs`);
  }
  const ratio = (share) => percentile(times["Gemini CLI"], share) / percentile(times.Countersign, share);
  console.log(
    `${ratio(0.5).toFixed(1)} times the peer's speed at the median, ` +
      `${ratio(0.99).toFixed(1)} at the 99th percentile`,
  );
}

function reportQuestions(decisions) {
  const rules = decisions.filter(({ verdict }) => verdict !== "allow").map(({ rule }) => rule);
  const commonest = [...new Set(rules)]
    .map((rule) => ({ rule, count: rules.filter((other) => other === rule).length }))
    .sort((a, b) => b.count - a.count)
    .slice(0, 5)
    .map(({ rule, count }) => `${rule} ${count}`);
  console.log(`${rules.length} of ${decisions.length} commands ask: ${commonest.join(", ")}`);
}

async function main() {
  const { values, positionals } = parseArgs({
    options: { peer: { type: "string" } },
    allowPositionals: true,
  });
  if (!values.peer) throw new Error("Give --peer, the folder where @google/gemini-cli-core is installed.");
  const root = realpathSync(mkdtempSync(join(tmpdir(), "countersign-bench-")));
  try {
    const workspace = join(root, "ws");
    const commands = readCommands(positionals[0] ?? join(__dirname, "policy-commands.jsonl"), workspace);
    if (commands.length === 0) throw new Error("The file holds no commands.");
    mkdirSync(workspace);
    fillRepository(workspace, commands);
    const engines = {
      Countersign: countersign(workspace),
      "Gemini CLI": await gemini(values.peer, workspace),
    };
    await measure(engines, commands, WARM_UP_CHECKS);
    reportTimes(await measure(engines, commands, TIMED_CHECKS));
    reportQuestions(commands.map(engines.Countersign));
  } finally {
    rmSync(root, { recursive: true });
  }
}

main();
