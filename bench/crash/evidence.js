// What the database says, beside what the agents, the approver, the subscribers and the files saw for themselves.
const { existsSync, readFileSync } = require("node:fs");
const { join } = require("node:path");
const { CALLS_PER_SESSION, EFFECTS_FILE, callIn } = require("./agents");
const { IS_AGED } = require("./workspace");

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
    SELECT calls.session_id, tool_use_id, input, verdict, rule, calls.state, cause, calls.started_at,
      coalesce(${IS_AGED}, false) AS is_aged,
      (SELECT extract(epoch FROM min(answers.created_at) - calls.created_at) * 1000 FROM answers WHERE call_id = calls.id)::float8 AS waited_ms,
      attempt_number < turns.attempts AS runner_was_lost,
      calls.created_at = max(calls.created_at) OVER (PARTITION BY calls.session_id, attempt_number) AS was_runners_last,
      EXISTS (SELECT FROM answers WHERE call_id = calls.id AND decision = 'allow') AS was_allowed,
      (calls.id, 'call_' || CASE verdict WHEN 'deny' THEN 'verdict' ELSE calls.state END)
        IN (SELECT call_id, action FROM audit_entries WHERE call_id IS NOT NULL) AS is_audited
    FROM calls LEFT JOIN turns ON turns.session_id = calls.session_id AND turns.id = calls.turn_id`);
  return rows.map((row) => {
    const { name, plan } = callIn(row.input.command ?? row.tool_use_id);
    return { ...row, name, plan, session: sessions.get(row.session_id), effects: effects.get(name) ?? [] };
  });
}

async function gatherEvidence(run) {
  const { cluster, sessions, kills, approver } = run;
  const stored = async (text) => new Map((await cluster.query(text)).map(({ id, value }) => [id, value]));
  return {
    sessions,
    kills,
    approver,
    limit: cluster.limit,
    callsPerSession: CALLS_PER_SESSION,
    calls: await readCalls(run),
    answers: await stored("SELECT id, decision AS value FROM answers"),
    eventCounts: await stored("SELECT session_id AS id, count(*)::int AS value FROM events GROUP BY 1"),
    audit: cluster.command("audit", "verify"),
    logLines: linesOf(cluster.logFile),
  };
}

module.exports = { gatherEvidence };
