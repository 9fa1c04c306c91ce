const { ESCALATE_MS } = require("./workspace");

/** How long before a kill a call may have started, and still have been under way at it. */
const IN_FLIGHT_MS = 3000;

function lostItsRunner(call) {
  return call.session.hosted
    ? call.runner_was_lost && call.was_runners_last
    : call.session.cutOff.has(call.name);
}

function wasInFlight(call, kills) {
  const startedAt = call.started_at.getTime();
  return (
    lostItsRunner(call) && kills.some(({ at, backAt }) => startedAt > at - IN_FLIGHT_MS && startedAt < backAt)
  );
}

function wasApproved(call, { sentAt }) {
  const isAfterAnswer = call.effects.every((time) => time >= sentAt.get(call.name));
  return call.plan !== "deny" && call.verdict === "ask" && call.was_allowed && isAfterAnswer;
}

/** Each promise, with how many things it is about and the names of those that broke it. */
function checkPromises(evidence) {
  const { sessions, calls, callsPerSession, kills, approver, answers, eventCounts, audit, logLines } =
    evidence;
  const inState = (wanted) => calls.filter(({ state }) => state === wanted);
  const planned = (...plans) => calls.filter(({ plan }) => plans.includes(plan));
  const withinLimit = planned("limited").filter(({ verdict }) => verdict === "allow").length;
  const hasEveryEvent = ({ id, cursors }) =>
    cursors.length === eventCounts.get(id) &&
    cursors.every((cursor, place) => cursor === `ev_${(place + 1).toString(36)}`);

  // prettier-ignore
  const promises = [
    ["sessions came to an end",
      sessions, (session) => session.isOver],
    ["sessions have each of their calls once",
      sessions, (session) => calls.filter((call) => call.session === session).length === callsPerSession],
    ["calls are in a final state",
      calls, ({ state }) => ["executed", "denied", "unknown"].includes(state)],
    ["executed calls had exactly one effect",
      inState("executed"), ({ effects }) => effects.length === 1],
    ["denied calls had no effect",
      inState("denied"), ({ effects }) => effects.length === 0],
    ["denied calls were refused by the approver or the limit, or lost their runner",
      inState("denied"), (call) => call.plan === "deny" || call.rule === "team:limited" || lostItsRunner(call)],
    ["unknown calls were in flight at a kill, and had one effect at most",
      inState("unknown"), (call) => wasInFlight(call, kills) && call.effects.length <= 1],
    ["risky calls that ran did so after their approval",
      planned("allow", "deny", "escalate").filter(({ effects }) => effects.length > 0), (call) => wasApproved(call, approver)],
    ["limit let through exactly what it allows",
      [{ name: `${withinLimit} calls, for a limit of ${evidence.limit}` }], () => withinLimit === evidence.limit],
    ["escalated requests were answered only after their time",
      planned("escalate").filter((call) => call.was_allowed), (call) => call.waited_ms >= ESCALATE_MS],
    ["calls have lost their input if past retention, and only then",
      calls, (call) => call.is_aged === (call.input.command === undefined)],
    ["acknowledged answers are stored",
      approver.acknowledged, ({ id, action }) => answers.get(id) === action],
    ["acknowledged results are stored",
      calls.filter(({ session, name }) => session.reported.has(name)), ({ state }) => state === "executed"],
    ["subscribers got every event once, in order",
      sessions, hasEveryEvent],
    ["calls have their final state in the audit log",
      calls, (call) => call.is_audited],
    ["audit chain verifies",
      [{ name: audit.stdout + audit.stderr }], () => audit.status === 0],
    ["log lines are JSON, and no error",
      logLines.map((name) => ({ name })), ({ name }) => /^\{"level":[1-4]0,/.test(name)],
  ];
  return promises.map(([promise, subjects, holds]) => ({
    promise,
    total: subjects.length,
    broken: subjects.filter((subject) => !holds(subject)).map(({ name }) => name),
  }));
}

module.exports = { checkPromises };
