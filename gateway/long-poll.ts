import { type LongPollState, RequestContext } from "../schema/context";
import { topics } from "../store";

export interface LongPoll<Answer> {
  /** What to wake for: a change in the runner's own session, its interruption, or a turn that can be claimed. */
  wakeOn: "session" | "interrupt" | "turns";
  maxSeconds: number;
  isFinal: (answer: Answer) => boolean;
}

/**
 * Runs until the answer is final or the time is up. Between runs it holds no database connection.
 * `awaitTurn` may hold a repeat back.
 */
export async function longPoll<Answer>(
  poll: LongPoll<Answer>,
  seconds: number,
  ctx: RequestContext,
  run: (ctx: RequestContext) => Promise<Answer>,
  awaitTurn?: () => Promise<void>,
): Promise<Answer> {
  const { signal } = ctx.request;
  const deadline = Date.now() + seconds * 1000;
  const watch = ctx.store.wakeups.watch(
    poll.wakeOn === "turns" ? topics.turns : topics[poll.wakeOn](ctx.runner.sessionId),
  );
  let end!: () => void;
  let committed: Promise<boolean> | undefined;
  const state: LongPollState = {
    isAsleep: false,
    wakeFor(tx) {
      committed = tx.committed;
      // The transaction's statements leave first.
      setImmediate(() => watch.wake());
    },
    ended: new Promise((resolve) => (end = resolve)),
  };
  const polling = ctx.fork({ poll: state });
  try {
    let answer = await run(polling);
    while (!poll.isFinal(answer) && Date.now() < deadline) {
      state.isAsleep = true;
      await watch.sleep(signal, deadline - Date.now());
      state.isAsleep = false;
      // A call that was started for it is past any halt's reach, and is left `unknown` if nobody hears of it.
      if (committed) {
        const [early, isCommitted] = await Promise.all([run(polling.fork()), committed]);
        committed = undefined;
        if (isCommitted) {
          answer = early;
          continue;
        }
      }
      if (signal.aborted) break;
      await awaitTurn?.();
      // The gate checks its token again under its locks, so a call that was just approved need not wait for that.
      answer = await run(
        poll.wakeOn === "session"
          ? polling.fork()
          : await RequestContext.create(ctx.services, polling.request),
      );
    }
    return answer;
  } finally {
    watch.close();
    end();
  }
}
