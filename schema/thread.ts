// All callers share one event loop, so work that grows with what one of them sends leaves it.
import { once } from "node:events";
import { Worker } from "node:worker_threads";

/** A thread keeps the memory of its largest job. */
const IDLE_MS = 60_000;

/** Runs jobs in turn on a worker thread, whose file answers each message with one message. */
export class Thread<Job, Result> {
  private worker: Worker | undefined;
  private lastJob: Promise<unknown> = Promise.resolve();
  private idleTimer: NodeJS.Timeout | undefined;

  /** A job that runs past `timeLimitMs` rejects with an `AbortError`. */
  constructor(
    private readonly file: string,
    private readonly timeLimitMs?: number,
  ) {}

  run(job: Job): Promise<Result> {
    const result = this.lastJob.then(() => this.runNow(job));
    this.lastJob = result.catch(() => {});
    return result;
  }

  private async runNow(job: Job): Promise<Result> {
    clearTimeout(this.idleTimer);
    const worker = (this.worker ??= new Worker(this.file));
    const signal = this.timeLimitMs === undefined ? undefined : AbortSignal.timeout(this.timeLimitMs);
    try {
      worker.postMessage(job);
      const [result] = (await once(worker, "message", { signal })) as [Result];
      worker.unref();
      this.idleTimer = setTimeout(() => this.stop(), IDLE_MS).unref();
      return result;
    } catch (error) {
      this.stop();
      throw error;
    }
  }

  private stop(): void {
    void this.worker?.terminate();
    this.worker = undefined;
  }
}
