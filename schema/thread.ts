// All callers share one event loop, so work that grows with what one of them sends leaves it.
import { once } from "node:events";
import { Worker } from "node:worker_threads";

/** A thread keeps the memory of its largest job. */
const IDLE_MS = 60_000;

/** Runs jobs in turn on a worker thread, whose file answers each message with one message. */
export class Thread<Job, Result> {
  private worker: Worker | undefined;
  private lastJob: Promise<unknown> = Promise.resolve();
  private readonly lastJobByOwner = new Map<string, Promise<unknown>>();
  private idleTimer: NodeJS.Timeout | undefined;

  /** A job that runs past `timeLimitMs` rejects with an `AbortError`. */
  constructor(
    private readonly file: string,
    private readonly timeLimitMs?: number,
  ) {}

  /** Owners take turns, so however many jobs one has, another's waits for only one of them. */
  run(job: Job, owner = ""): Promise<Result> {
    const { lastJobByOwner } = this;
    const result = Promise.resolve(lastJobByOwner.get(owner)).then(() => this.runInTurn(job));
    const ended: Promise<unknown> = result
      .catch(() => {})
      .then(() => lastJobByOwner.get(owner) === ended && lastJobByOwner.delete(owner));
    lastJobByOwner.set(owner, ended);
    return result;
  }

  private runInTurn(job: Job): Promise<Result> {
    const result = this.lastJob.then(() => this.runNow(job));
    this.lastJob = result.catch(() => {});
    return result;
  }

  private async runNow(job: Job): Promise<Result> {
    clearTimeout(this.idleTimer);
    const worker = (this.worker ??= this.start());
    const signal = this.timeLimitMs === undefined ? undefined : AbortSignal.timeout(this.timeLimitMs);
    try {
      worker.postMessage(job);
      const answered = once(worker, "message", { signal });
      // The jobs of requests that were cut off must not keep a stopped server's process alive.
      worker.unref();
      const [result] = (await answered) as [Result];
      this.idleTimer = setTimeout(() => this.stop(), IDLE_MS).unref();
      return result;
    } catch (error) {
      this.stop();
      throw error;
    }
  }

  private start(): Worker {
    const worker: Worker = new Worker(this.file);
    // An error between jobs would otherwise end the process.
    return worker.on("error", () => this.worker === worker && this.stop());
  }

  private stop(): void {
    void this.worker?.terminate();
    this.worker = undefined;
  }
}
