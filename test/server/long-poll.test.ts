import { setImmediate as nextTurn } from "node:timers/promises";
import { longPoll } from "../../gateway/long-poll";
import { Wakeups } from "../../store/wakeups";

/** Its first answer is not final, and `wake` is then called. Each later one is the number of its run. */
function startPoll(wake) {
  const wakeups = new Wakeups(null, console);
  const contextWith = (request) => ({
    request,
    store: { wakeups },
    runner: { sessionId: "one" },
    fork: (changes) => contextWith({ ...request, ...changes }),
  });
  const steps = [];
  let runs = 0;
  async function run({ request }) {
    steps.push("run");
    if (++runs === 1) setImmediate(() => wake(request.poll, wakeups));
    return runs;
  }
  const poll = { wakeOn: "session", maxSeconds: 50, isFinal: (answer) => answer > 1 };
  const ctx = contextWith({ signal: new AbortController().signal });
  const answer = longPoll(poll, 50, ctx, run, async () => void steps.push("turn"));
  return { steps, answer: answer.finally(() => steps.push("answer")) };
}

test("a long poll that is woken repeats in its turn", async () => {
  const { steps, answer } = startPoll((_, wakeups) => wakeups.publish(new Set(["session:one"])));
  expect(await answer).toBe(2);
  expect(steps).toEqual(["run", "turn", "run", "answer"]);
});

test.each([
  ["gives that answer once it has committed", true, 2, ["answer"]],
  ["asks again if it has not", false, 3, ["turn", "run", "answer"]],
])("a long poll repeats at once for a transaction, and %s", async (_, isCommitted, run, laterSteps) => {
  let settle;
  const committed = new Promise((resolve) => (settle = resolve));
  const { steps, answer } = startPoll((poll) => poll.wakeFor({ committed }));
  for (let turn = 0; turn < 10; turn++) await nextTurn();
  expect(steps.splice(0)).toEqual(["run", "run"]);
  settle(isCommitted);
  expect(await answer).toBe(run);
  expect(steps).toEqual(laterSteps);
});
