import { randomUUID } from "node:crypto";
import { setImmediate as nextTurn, setTimeout as delay } from "node:timers/promises";
import { Client, type ClientConfig, type Pool } from "pg";
import type { Logger } from "pino";

export const topics = {
  /** A session has new events, or one of its calls has moved. */
  session: (sessionId: string): string => `session:${sessionId}`,
  /** A session's running turn has been interrupted. */
  interrupt: (sessionId: string): string => `interrupt:${sessionId}`,
  /** A request opened, changed or closed. */
  inbox: (workspaceId: string): string => `inbox:${workspaceId}`,
  /** Who may see what has changed. */
  access: (workspaceId: string): string => `access:${workspaceId}`,
  /** A turn can be claimed. */
  turns: "turns",
};

const CHANNEL = "countersign";
// A payload holds under 8,000 bytes.
const TOPICS_PER_NOTIFY = 150;
const NOTIFY_PAUSE_MS = 20;
const RECONNECT_MS = 500;
// Rows are the truth, so a lost wake-up delays a watcher by this much and never strands it.
const SLOW_POLL_MS = 5000;
// Thousands of watchers poll less often, or their polling would slow the calls that they wait for.
const POLLS_PER_SECOND = 50;
const GATHER_MS = 20;

/** Remembers a wake-up that arrives while its owner is busy reading, so that none is missed. */
export class Watch {
  private woken = false;
  private resume: (() => void) | null = null;

  constructor(
    private readonly pollMs: () => number,
    readonly close: () => void,
  ) {}

  wake(): void {
    this.woken = true;
    this.resume?.();
  }

  /** Returns on a wake-up, on abort, or when it is time to poll. */
  async sleep(signal: AbortSignal, atMostMs: number = Infinity): Promise<void> {
    if (!this.woken && !signal.aborted) {
      await new Promise<void>((resolve) => {
        const resume = (): void => {
          clearTimeout(timer);
          signal.removeEventListener("abort", resume);
          this.resume = null;
          resolve();
        };
        const timer = setTimeout(resume, Math.min(atMostMs, this.pollMs()));
        signal.addEventListener("abort", resume);
        this.resume = resume;
      });
    }
    this.woken = false;
  }

  /** For a stream: lets a waiting agent go first, and takes a burst of changes in one read. */
  async sleepAndGather(signal: AbortSignal): Promise<void> {
    await this.sleep(signal);
    await delay(GATHER_MS);
    this.woken = false;
  }
}

/** Wakes watchers in this process at once, and those in other processes by NOTIFY. */
export class Wakeups {
  private readonly origin = randomUUID();
  private readonly watches = new Map<string, Set<Watch>>();
  private readonly open = new Set<Watch>();
  private readonly unsent = new Set<string>();
  private sending: Promise<void> | null = null;
  private listener: Client | null = null;
  private closed = false;

  /** `shared` is null when no other process can open the database. */
  constructor(
    private readonly shared: { pool: Pool; connection: ClientConfig } | null,
    private readonly log: Logger,
  ) {}

  watch(...watched: string[]): Watch {
    const watch = new Watch(this.pollMs, () => {
      this.open.delete(watch);
      for (const topic of watched) {
        const watches = this.watches.get(topic);
        watches?.delete(watch);
        if (watches?.size === 0) this.watches.delete(topic);
      }
    });
    this.open.add(watch);
    for (const topic of watched) this.watches.set(topic, (this.watches.get(topic) ?? new Set()).add(watch));
    return watch;
  }

  publish(changed: Set<string>): void {
    this.wakeLocally(changed);
    if (!this.shared || changed.size === 0) return;
    for (const topic of changed) this.unsent.add(topic);
    this.sending ??= this.notifyOthers(this.shared.pool);
  }

  /** Starts to hear other processes. Only a process that waits needs it. */
  async listen(): Promise<void> {
    if (!this.shared || this.closed) return;
    const listener = (this.listener = new Client(this.shared.connection));
    const warn = (err: unknown): void => this.log.warn({ err }, "lost the connection for wake-ups");
    listener.on("error", warn);
    listener.once("end", () => setTimeout(() => void this.listen(), RECONNECT_MS).unref());
    listener.on("notification", ({ payload = "" }) => {
      const [origin, ...changed] = payload.split(" ");
      if (origin !== this.origin) this.wakeLocally(changed);
    });
    try {
      await listener.connect();
      await listener.query(`LISTEN ${CHANNEL}`);
      this.wakeLocally(this.watches.keys());
    } catch (error) {
      warn(error);
      await listener.end();
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([this.sending, this.listener?.end()]);
  }

  /** It varies, so that watchers which began together do not poll together. */
  private readonly pollMs = (): number =>
    Math.max(SLOW_POLL_MS, (this.open.size / POLLS_PER_SECOND) * 1000) * (1 - Math.random() / 2);

  private wakeLocally(changed: Iterable<string>): void {
    for (const topic of changed) this.watches.get(topic)?.forEach((watch) => watch.wake());
  }

  // NOTIFY inside a transaction takes a database-wide lock through its commit, which would put all
  // commits in single file. So topics are sent afterwards, as many as have gathered in one statement.
  private async notifyOthers(pool: Pool): Promise<void> {
    // This process's own watchers go first.
    await nextTurn();
    while (this.unsent.size > 0) {
      const batch = [...this.unsent].slice(0, TOPICS_PER_NOTIFY);
      for (const topic of batch) this.unsent.delete(topic);
      await pool
        .query("SELECT pg_notify($1, $2)", [CHANNEL, [this.origin, ...batch].join(" ")])
        .catch((err: unknown) => this.log.warn({ err }, "could not wake other processes"));
      if (this.unsent.size < TOPICS_PER_NOTIFY) await delay(NOTIFY_PAUSE_MS);
    }
    this.sending = null;
  }
}
