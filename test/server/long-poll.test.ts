import { longPoll } from "../../gateway/long-poll";
import { Wakeups } from "../../store/wakeups";

test.each([
  [false, ["run", "turn", "run"]],
  [true, ["run", "run"]],
])("a long poll repeats in its turn, or at once if it has news (%s)", async (hasNews, expected) => {
  const wakeups = new Wakeups(null, console);
  const contextWith = (request) => ({
    request,
    store: { wakeups },
    runner: { sessionId: "one" },
    fork: (changes) => contextWith({ ...request, ...changes }),
  });
  const steps = [];
  async function run({ request }) {
    if (steps.push("run") > 1) return "final";
    setImmediate(() => {
      request.poll.hasNews = hasNews;
      wakeups.publish(new Set(["session:one"]));
    });
    return "pending";
  }
  const poll = { wakeOn: "session", maxSeconds: 50, isFinal: (answer) => answer === "final" };
  const ctx = contextWith({ signal: new AbortController().signal });
  await longPoll(poll, 50, ctx, run, async () => void steps.push("turn"));
  expect(steps).toEqual(expected);
});
