// How often recorded runs of a coding agent would ask, with no set-up and after the report's first suggestions:
//   npm run build && node bench/questions.js runs.jsonl
// Each line is {run, gap, tool, input}, where `gap` is the seconds since that run's last call, and `{ws}` and `{home}`
// stand for the workspace and the home folder. Calls are only judged: nothing is run.
const { execFileSync } = require("node:child_process");
const { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } = require("node:fs");
const { join } = require("node:path");
const policy = require("../dist/policy");
const { allowanceOf, rulesWith } = require("../dist/policy/suggestions");
const { cleanUp, serve } = require("./server/support");

const ADOPTED = 5;

function readCalls(file, folders) {
  return readFileSync(file, "utf8")
    .replace(/\{(ws|home|outside)\}/g, (_, name) => folders[name])
    .split("\n")
    .filter((line) => line.trim() !== "")
    .map((line) => JSON.parse(line.trim()));
}

/** Each call with its effects in an empty repository, as the hook finds them with and without confinement. */
function inspectRuns(file, root) {
  const [home, temp] = [join(root, "home"), join(root, "temp")];
  const workspace = join(home, "src/ws");
  execFileSync("git", ["init", "--quiet", workspace]);
  mkdirSync(temp);
  const options = { workspace, home, agentFolders: policy.claudeCodeFolders({ home }) };
  const [plain, confined] = [policy.localFiles(options), policy.localFiles({ ...options, temp })];
  return readCalls(file, { ws: workspace, home, outside: join(home, "src/outside") }).map((call) => {
    const input = { ...call.input };
    for (const field of ["file_path", "path", "notebook_path"])
      if (input[field]) input[field] = policy.inSessionTemp(input[field], confined);
    return {
      ...call,
      effects: policy.inspect({ tool: call.tool, input }, confined),
      unconfinedEffects: policy.inspect(call, plain),
    };
  });
}

/** Plays the calls that ask through a real server, a session for each run, and gives its owner's suggestions. */
async function suggestionsFor(questions, { isPrivate }) {
  const server = await serve();
  const who = isPrivate ? await server.addMember() : server.owner;
  const sessions = new Map();
  for (const { run, tool, input, effects } of questions) {
    if (!sessions.has(run)) sessions.set(run, await server.attach(who, { profile_id: "attached-confined" }));
    await sessions.get(run).call("", { tool, input, effects, confines: true });
  }
  const report = await server.owner.api(`/v1/workspaces/${server.workspaceId}/question-report`);
  if (report.asked !== questions.length)
    throw new Error(`The server asked ${report.asked} times, and the engine ${questions.length}.`);
  return report.suggestions;
}

async function measure(calls) {
  const hours = calls.reduce((seconds, { gap }) => seconds + gap, 0) / 3600;
  const confined = policy.defaultRules({ confined: true });
  const print = (title, asked) =>
    console.log(`${(asked.length / hours).toFixed(1).padStart(5)} an hour (${asked.length})  ${title}`);
  const asks = (effects, rules) => policy.decide(effects, rules).verdict !== "allow";
  const questions = calls.filter(({ effects }) => asks(effects, confined));
  const leftAfter = (allowances) => {
    const adopted = allowances.map(({ id }) => allowanceOf(id));
    return questions.filter(({ effects }) => asks(effects, rulesWith(adopted, effects, confined)));
  };

  console.log(`${calls.length} calls in ${hours.toFixed(1)} hours`);
  print(
    "unconfined",
    calls.filter(({ unconfinedEffects }) => asks(unconfinedEffects, policy.defaultRules())),
  );
  print("confined, with no set-up", questions);
  for (const isPrivate of [false, true]) {
    const suggestions = await suggestionsFor(questions, { isPrivate });
    const first = suggestions.slice(0, ADOPTED);
    const whose = isPrivate ? "from private sessions" : "from sessions that the admin sees";
    print(
      `after ${first.length} suggestions ${whose}`,
      leftAfter(first.flatMap(({ allowances }) => allowances)),
    );
    for (const { title, asked, allowances } of first)
      console.log(`        ${asked}  ${title}: ${allowances.map(({ id }) => id).join(", ")}`);
    const singles = suggestions.flatMap(({ allowances }) => allowances).sort((a, b) => b.asked - a.asked);
    print(`after ${ADOPTED} single allowances ${whose}`, leftAfter(singles.slice(0, ADOPTED)));
  }
}

async function main([file]) {
  if (!file) throw new Error("Give a file of recorded runs: node bench/questions.js runs.jsonl");
  // Not under /tmp, which a confined session replaces with its own.
  const root = realpathSync(mkdtempSync("/var/tmp/countersign-bench-"));
  try {
    await measure(inspectRuns(file, root));
  } finally {
    await cleanUp();
    rmSync(root, { recursive: true });
  }
}

main(process.argv.slice(2));
