import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { requestJson, type Endpoint } from "../client/http";
import type { Checkpoint } from "./workspace/changes";

const LEASE_MS = 15_000;
const RENEW_WAIT_SECONDS = 4;
const RENEW_PAUSE_MS = 250;

export interface TurnEvent {
  type: "system" | "assistant" | "error";
  /** The server skips an event whose key the turn already has, which makes a repeat safe. */
  key: string;
  data: object;
}

export interface Outcome {
  outcome: "completed" | "failed" | "interrupted";
  text: string;
  terminal_reason?: string;
  input_tokens?: number;
  output_tokens?: number;
  cost_usd?: string;
}

/** A worker's hold on one turn, renewed until it is released or lost. */
export class Lease {
  private readonly loss = new AbortController();
  private readonly stop = new AbortController();
  /** The turn is no longer this worker's: run nothing more, and report nothing more. */
  readonly lost = this.loss.signal;
  /** The lease is lost, or someone interrupted the turn. */
  readonly stopped = this.stop.signal;
  // A worker that is cut off must stop by itself, since another may take the turn up in the same workspace.
  private readonly expiry = setTimeout(() => this.release(new Error("The lease lapsed.")), LEASE_MS);

  constructor(private readonly server: Endpoint) {
    setMaxListeners(0, this.lost, this.stopped);
    this.keepRenewing().catch((error: unknown) => this.release(error));
  }

  async append(event: TurnEvent): Promise<void> {
    await this.post("/worker/events", { events: [event] });
  }

  async saveCheckpoint(checkpoint: Checkpoint): Promise<void> {
    await this.post("/worker/checkpoint", checkpoint);
  }

  async finish(outcome: Outcome): Promise<void> {
    await this.post("/worker/finish", outcome);
  }

  release(reason?: unknown): void {
    clearTimeout(this.expiry);
    this.loss.abort(reason);
    this.stop.abort(reason);
  }

  /** Also learns whether the turn has been interrupted, and waits this long for that. */
  async renew(waitSeconds = 0): Promise<void> {
    const { body } = await this.post("/worker/renew", { wait_seconds: waitSeconds }, waitSeconds);
    this.lost.throwIfAborted();
    this.expiry.refresh();
    if (body.interrupted) this.stop.abort(new Error("The turn was interrupted."));
  }

  private async keepRenewing(): Promise<void> {
    for (;;) {
      await this.renew(RENEW_WAIT_SECONDS);
      // Once the turn is interrupted, the server answers at once.
      if (this.stopped.aborted) await sleep(RENEW_PAUSE_MS, undefined, { signal: this.lost });
    }
  }

  private post(path: string, body: object, waitSeconds = 0) {
    return requestJson(this.server, path, body, { waitSeconds, retryMs: LEASE_MS, signal: this.lost });
  }
}
