// Compares the database with what the agents, the approver, the subscribers and the files saw for themselves.
const { existsSync, readFileSync } = require("node:fs");
const { join } = require("node:path");
const { CALLS_PER_SESSION, EFFECTS_FILE, callIn } = require("./agents");

/** How long before a kill a call may have started, and still have been under way at it. */
const IN_FLIGHT_MS = 3000;

const linesOf = (file) => (existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean) : []);

function readEffects({ folder, cluster, sessions }) {
  const folders = [folder, ...sessions.map(({ id }) => join(cluster.workspaces, id, "workspace"))];
  const effects = new Map();
  for (const line of folders.flatMap((each) => linesOf(join(each, EFFECTS_FILE)))) {
    const [name, time] = line.split(" ");
    effects.set(name, [...(effects.get(name) ?? []), Number(time)]);
  }
  return effects;
}

async function readCalls(run) {
  const effects = readEffects(run);
  const sessions = new Map(run.sessions.map((session) => [session.id, session]));
  const rows = await run.cluster.query(`
    SELECT calls.session_id, input, verdict, calls.state, cause, calls.started_at,
      attempt_number < turns.attempts AS runner_was_lost,
      calls.created_at = max(calls.created_at) OVER (PARTITION BY calls.session_id, attempt_number) AS was_runners_last,
      EXISTS (SELECT FROM answers WHERE call_id = calls.id AND decision = 'allow') AS was_allowed,
      (calls.id, 'call_' || calls.state) IN (SELECT call_id, action FROM audit_entries WHERE call_id IS NOT NULL) AS is_audited
    FROM calls LEFT JOIN turns ON turns.session_id = calls.session_id AND turns.id = calls.turn_id`);
  return rows.map((row) => {
    const { name, plan } = callIn(row.input);
    return { ...row, name, plan, session: sessions.get(row.session_id), effects: effects.get(name) ?? [] };
  });
}

function wasInFlight(call, kills) {
  const startedAt = call.started_at.getTime();
  const nearKill = kills.some(({ at, backAt }) => startedAt > at - IN_FLIGHT_MS && startedAt < backAt);
  const lostItsRunner = call.session.hosted
    ? call.runner_was_lost && call.was_runners_last
    : call.session.cutOff.has(call.name);
  return nearKill && lostItsRunner;
}

function wasApproved(call, { sentAt }) {
  const isAfterAnswer = call.effects.every((time) => time >= sentAt.get(call.name));
  return call.plan === "allow" && call.verdict === "ask" && call.was_allowed && isAfterAnswer;
}

function tally(values) {
  const counts = new Map();
  for (const value of values.sort()) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].map(([value, count]) => `${count} ${value}`).join(", ");
}

/** Prints a line for each promise, and returns whether all were kept. */
async function check(run) {
  const { cluster, sessions, kills, approver } = run;
  const calls = await readCalls(run);
  const inState = (wanted) => calls.filter(({ state }) => state === wanted);
  const stored = async (text) => new Map((await cluster.query(text)).map(({ id, value }) => [id, value]));
  const answers = await stored("SELECT id, decision AS value FROM answers");
  const eventCounts = await stored("SELECT session_id AS id, count(*)::int AS value FROM events GROUP BY 1");
  const hasEveryEvent = ({ id, cursors }) =>
    cursors.length === eventCounts.get(id) &&
    cursors.every((cursor, place) => cursor === `ev_${(place + 1).toString(36)}`);
  const audit = cluster.command("audit", "verify");

  const promises = [
    [
      "sessions have each of their calls once",
      sessions,
      (session) => calls.filter((call) => call.session === session).length === CALLS_PER_SESSION,
    ],
    ["calls are in a final state", calls, ({ state }) => ["executed", "denied", "unknown"].includes(state)],
    ["executed calls had exactly one effect", inState("executed"), ({ effects }) => effects.length === 1],
    ["denied calls had no effect", inState("denied"), ({ effects }) => effects.length === 0],
    [
      "unknown calls were in flight at a kill, and had one effect at most",
      inState("unknown"),
      (call) => wasInFlight(call, kills) && call.effects.length <= 1,
    ],
    [
      "risky calls that ran did so after their approval",
      calls.filter(({ plan, effects }) => plan !== "free" && effects.length > 0),
      (call) => wasApproved(call, approver),
    ],
    [
      "acknowledged answers are stored",
      approver.acknowledged,
      ({ id, action }) => answers.get(id) === action,
    ],
    [
      "acknowledged results are stored",
      calls.filter(({ session, name }) => session.reported.has(name)),
      ({ state }) => state === "executed",
    ],
    ["subscribers got every event once, in order", sessions, hasEveryEvent],
    ["calls have their final state in the audit log", calls, (call) => call.is_audited],
    ["audit chain verifies", [{ name: audit.stdout + audit.stderr }], () => audit.status === 0],
    [
      "log lines are JSON, and no error",
      linesOf(cluster.logFile).map((name) => ({ name })),
      ({ name }) => /^\{"level":[1-4]0,/.test(name),
    ],
  ];

  console.log(`Kills: ${tally(kills.map(({ kind }) => kind))}`);
  console.log(`Calls: ${tally(calls.map(({ state, cause }) => (cause ? `${state} (${cause})` : state)))}`);
  const kept = promises.map(([promise, subjects, holds]) => {
    const broken = subjects.filter((subject) => !holds(subject));
    console.log(
      `${broken.length > 0 ? "FAIL" : "ok  "} ${subjects.length - broken.length} of ${subjects.length} ${promise}`,
    );
    for (const { name } of broken.slice(0, 5)) console.log(`       ${name}`);
    return broken.length === 0;
  });
  return kept.every(Boolean);
}

module.exports = { check };
