// Gated calls with real side effects, while servers, workers and PostgreSQL are killed. See docs/operations.md.
const { mkdtempSync, chmodSync, rmSync } = require("node:fs");
const { tmpdir } = require("node:os");
const { join } = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");
const { parseArgs } = require("node:util");
const { CALLS_PER_SESSION, runSession } = require("./crash/agents");
const { startApprover } = require("./crash/approver");
const { startCluster } = require("./crash/cluster");
const { gatherEvidence } = require("./crash/evidence");
const { report } = require("./crash/report");
const { waitFor } = require("./crash/waiting");
const { ageCalls, IS_AGED } = require("./crash/workspace");

const VICTIMS = [
  "worker",
  "server",
  "postgres",
  "server",
  "worker",
  "postgres",
  "server",
  "worker",
  "server",
  "postgres",
];
const SESSIONS_PER_KILL = 10;
const HOSTED_PER_KILL = 3;
const SETTLE_MS = 180_000;

/** Starts a round of sessions, and kills a process once some of their calls are over and the rest under way. */
async function playRound(run, round) {
  const sessions = Array.from({ length: SESSIONS_PER_KILL }, (_, place) =>
    runSession(run, {
      name: `s${round * SESSIONS_PER_KILL + place}`,
      hosted: place < HOSTED_PER_KILL,
      sse: place % 2 === 0,
    }),
  );
  run.sessions.push(...sessions);
  const kind = VICTIMS[round % VICTIMS.length];
  const watched = sessions.filter(({ hosted }) => hosted || kind !== "worker");
  const share = 0.05 + Math.random() * 0.5;
  const finished = () => watched.reduce((sum, { results }) => sum + results.size, 0);
  await waitFor(
    () => finished() >= share * watched.length * CALLS_PER_SESSION,
    SETTLE_MS,
    "a round's first calls",
  );
  await ageCalls(run.cluster);
  await sleep(Math.random() * 30);
  run.kills.push(await run.cluster.killAndRestart(kind));
}

async function main() {
  const options = { kills: { type: "string", default: "100" }, short: { type: "boolean" } };
  const { values } = parseArgs({ options });
  const kills = values.short ? 3 : Number(values.kills);
  if (!(Number.isInteger(kills) && kills > 0)) throw new Error("--kills takes a whole number, 1 or more.");

  const folder = mkdtempSync(join(tmpdir(), "countersign-crash-"));
  // PostgreSQL may run as another user.
  chmodSync(folder, 0o711);
  console.log(
    `${kills * SESSIONS_PER_KILL * CALLS_PER_SESSION} calls and ${kills} kills. Logs and data: ${folder}`,
  );
  const startedAt = Date.now();
  // Each session has one call that meets the limit, so half of those are denied.
  const cluster = await startCluster(folder, (kills * SESSIONS_PER_KILL) / 2);
  const run = { cluster, folder, sessions: [], kills: [], approver: startApprover(cluster) };
  for (let round = 0; round < kills; round++) {
    await playRound(run, round);
    if (round % 10 === 9) console.log(`${round + 1} kills, ${Math.round((Date.now() - startedAt) / 1000)} s`);
  }
  // A session that is stuck breaks a promise, and the others' lines help to say why.
  await waitFor(() => run.sessions.every(({ isOver }) => isOver), SETTLE_MS).catch(() => {});
  const unswept = `SELECT FROM calls WHERE ${IS_AGED} AND redaction IS NULL`;
  for (let tries = 0; tries < 30 && (await cluster.query(unswept)).length > 0; tries++) await sleep(1000);

  const passed = report(await gatherEvidence(run));
  console.log(`${passed ? "Passed" : "FAILED"} in ${Math.round((Date.now() - startedAt) / 1000)} s.`);
  await cluster.stop();
  if (passed) rmSync(folder, { recursive: true, maxRetries: 3 });
  return passed;
}

main().then(
  (passed) => process.exit(passed ? 0 : 1),
  (error) => {
    console.error(error);
    process.exit(1);
  },
);
