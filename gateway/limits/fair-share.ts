// All callers share one event loop, so one who sends costly requests without a pause would stall the rest.
import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { ApiError } from "../../schema/errors";
import { limitsHit } from "../monitoring/metrics";

/** So few of the others' calls meet a stall that their p95 does not show it. */
const SHARE = 0.03;
const BURST_MS = 3000;
/** Our clients allow a request 10 seconds. */
const LONGEST_PAUSE_MS = 8000;
/** How long an agent counts as at work after a request. */
const AT_WORK_MS = 10_000;
const RECHECK_MS = 500;
const NOTICEABLE_MS = 50;

// Estimates of the event loop's time, in milliseconds, from profiles of the benchmark `neighbours`. Measured
// time would charge a caller for a busy machine.
const FREE_LENGTH = 2048;
const PER_CHARACTER = { body: 20e-6, command: 400e-6, query: 5e-3 };
const PER_VALUE = 0.6e-3;
const LONGEST_COMMAND = 64 * 1024;

/** A call's body may be a command, which is inspected, and tested against each rule part by part. */
export function costOfBody(body: unknown, isCall: boolean): number {
  if (typeof body !== "string" || body.length <= FREE_LENGTH) return 0;
  let values = 0;
  for (let at = 0; (at = body.indexOf(",", at) + 1) > 0;) values++;
  const command = isCall ? Math.min(body.length, LONGEST_COMMAND) - FREE_LENGTH : 0;
  return body.length * PER_CHARACTER.body + values * PER_VALUE + command * PER_CHARACTER.command;
}

/** For one that has yet to be checked and planned. White space costs nothing. */
export function costOfQuery(query: string): number {
  const { length } = query.replace(/\s+/g, " ");
  return length > FREE_LENGTH / 2 ? length * PER_CHARACTER.query : 0;
}

/** After parsing a costly body, lets the requests that it held up finish, so that its next step is a stall apart. */
export async function giveWay(costMs: number): Promise<void> {
  if (costMs > NOTICEABLE_MS) await sleep(NOTICEABLE_MS);
}

/** Spaces out each caller's costly requests, but only while someone else's agent is at work. */
export class FairShare {
  /** When each caller will have paid for all that they have sent. */
  private readonly paidAt = new LRUCache<string, number>({ max: 10_000 });
  private latestAgent = { key: "", at: -Infinity };
  /** When an agent other than the latest was last heard. */
  private otherAgentAt = -Infinity;

  /** For each agent that has had a request let in during this turn of the event loop, those that wait behind it. */
  private readonly arriving = new Map<string, (() => void)[]>();

  /** Lets in one of an agent's requests in each turn of the event loop, so that others get in between a burst. */
  stagger(key: string): Promise<void> | undefined {
    const waiting = this.arriving.get(key);
    if (waiting) return new Promise((letIn) => waiting.push(letIn));
    if (this.arriving.size === 0) setImmediate(() => this.letNextIn());
    this.arriving.set(key, []);
    return undefined;
  }

  private letNextIn(): void {
    for (const [key, waiting] of this.arriving) {
      const letIn = waiting.shift();
      if (letIn) letIn();
      else this.arriving.delete(key);
    }
    if (this.arriving.size > 0) setImmediate(() => this.letNextIn());
  }

  noteAgent(key: string): void {
    if (key !== this.latestAgent.key) this.otherAgentAt = this.latestAgent.at;
    this.latestAgent = { key, at: performance.now() };
  }

  /** Returns when it is the request's turn. */
  async wait(key: string, costMs: number, hasLeft: () => boolean): Promise<void> {
    if (this.pauseFor(key) > 0) limitsHit.inc({ limit: "fair_share" });
    for (let pause; (pause = this.pauseFor(key)) > 0;) {
      await sleep(Math.min(pause, RECHECK_MS));
      if (hasLeft()) throw new ApiError("RATE_LIMITED", "The client stopped waiting for its turn.");
    }
    const now = performance.now();
    const paidAt = Math.max(now, this.paidAt.get(key) ?? 0) + costMs / SHARE;
    this.paidAt.set(key, Math.min(paidAt, now + BURST_MS + LONGEST_PAUSE_MS));
  }

  private pauseFor(key: string): number {
    const othersAt = key === this.latestAgent.key ? this.otherAgentAt : this.latestAgent.at;
    return Math.min((this.paidAt.get(key) ?? 0) - BURST_MS, othersAt + AT_WORK_MS) - performance.now();
  }
}
