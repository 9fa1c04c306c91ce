import { WAIT_MS } from "./connections";
import { QUEUE_TIMEOUT } from "./failures";

/** Runs work of one key in turn, so that what would only wait for one lock does not hold a connection each. */
export class Queues {
  private readonly waiting = new Map<string, Set<() => void>>();

  isBusy(key: string): boolean {
    return this.waiting.has(key);
  }

  async run<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const queue = this.waiting.get(key) ?? new Set();
    if (this.waiting.has(key)) await turnIn(queue);
    else this.waiting.set(key, queue);
    try {
      return await work();
    } finally {
      const [next] = queue;
      if (next) next();
      else this.waiting.delete(key);
    }
  }
}

function turnIn(queue: Set<() => void>): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      queue.delete(begin);
      reject(Object.assign(new Error("It waited too long for its turn."), { code: QUEUE_TIMEOUT }));
    }, WAIT_MS);
    function begin(): void {
      queue.delete(begin);
      clearTimeout(timer);
      resolve();
    }
    queue.add(begin);
  });
}
