import { checkPromises } from "../../bench/crash/checks";

/** A run that kept every promise, with a call of each outcome. */
function soundRun() {
  const session = {
    id: "s",
    isOver: true,
    cursors: ["ev_1", "ev_2"],
    reported: new Set(["ran"]),
    cutOff: new Set(["lost"]),
  };
  const call = (name, rest) => ({
    name,
    session,
    is_audited: true,
    effects: [],
    input: { command: name },
    is_aged: false,
    ...rest,
  });
  const ran = call("ran", {
    plan: "escalate",
    waited_ms: 1200,
    verdict: "ask",
    was_allowed: true,
    state: "executed",
    effects: [20],
  });
  const refused = call("refused", { plan: "deny", state: "denied" });
  const lost = call("lost", {
    plan: "limited",
    verdict: "allow",
    state: "unknown",
    started_at: new Date(9900),
  });
  const evidence = {
    sessions: [session],
    calls: [ran, refused, lost],
    callsPerSession: 3,
    limit: 1,
    kills: [{ at: 10_000, backAt: 11_000 }],
    approver: { sentAt: new Map([["ran", 10]]), acknowledged: [{ id: "answer", action: "allow" }] },
    answers: new Map([["answer", "allow"]]),
    eventCounts: new Map([["s", 2]]),
    audit: { status: 0 },
    logLines: ['{"level":40,"msg":"the database cannot be reached"}'],
  };
  return { ...evidence, session, ran, refused, lost };
}

const brokenIn = (run) =>
  checkPromises(run).flatMap(({ promise, broken }) => (broken.length > 0 ? promise : []));

test("the crash run passes a sound run", () => {
  expect(brokenIn(soundRun())).toEqual([]);
});

test.each([
  ["a session that is stuck", "came to an end", ({ session }) => (session.isOver = false)],
  ["a call with no record", "each of their calls", ({ calls }) => calls.splice(1, 1)],
  ["a call that never ends", "in a final state", ({ lost }) => (lost.state = "started")],
  ["a call that ran twice", "exactly one effect", ({ ran }) => ran.effects.push(30)],
  ["an executed call that never ran", "exactly one effect", ({ ran }) => ran.effects.pop()],
  [
    "a denied call that ran",
    "no effect",
    ({ lost }) => Object.assign(lost, { state: "denied", effects: [1] }),
  ],
  ["a denial for no reason", "refused by the approver", ({ refused }) => (refused.plan = "allow")],
  ["an unknown call far from any kill", "in flight", ({ lost }) => (lost.started_at = new Date(0))],
  ["an unknown call whose runner lived", "in flight", ({ session }) => session.cutOff.clear()],
  ["an unknown call that ran twice", "in flight", ({ lost }) => lost.effects.push(1, 2)],
  ["a call that ran before its answer", "after their approval", ({ ran }) => (ran.effects = [5])],
  ["a call that ran with no answer", "after their approval", ({ approver }) => approver.sentAt.clear()],
  ["a limit that was passed", "exactly what it allows", (run) => (run.limit = 0)],
  ["an early escalation", "after their time", ({ ran }) => (ran.waited_ms = 10)],
  ["an input that outlived its retention", "past retention", ({ ran }) => (ran.is_aged = true)],
  ["an input that went too soon", "past retention", ({ ran }) => (ran.input = {})],
  ["a lost answer", "answers are stored", ({ answers }) => answers.clear()],
  ["a lost result", "results are stored", ({ session }) => session.reported.add("lost")],
  ["a missed event", "every event", ({ session }) => session.cursors.pop()],
  ["events out of order", "every event", ({ session }) => session.cursors.reverse()],
  ["a missing audit entry", "audit log", ({ ran }) => (ran.is_audited = false)],
  ["a broken chain", "chain verifies", ({ audit }) => (audit.status = 1)],
  ["an error in the log", "log lines", ({ logLines }) => logLines.push('{"level":50,"msg":"a fault"}')],
])("the crash run catches %s", (_, promise, spoil) => {
  const run = soundRun();
  spoil(run);
  expect(brokenIn(run)).toEqual([expect.stringContaining(promise)]);
});
