import { setTimeout as sleep } from "node:timers/promises";
import { attach, type Attachment } from "./attach";
import { GateClient, type CallResult } from "./gate";
import { isUnauthorized, messageOf } from "./http";

// The server ends a session after 24 idle hours; attaching again before then finds the same one.
const REATTACH_AFTER_IDLE_MS = 23 * 60 * 60 * 1000;
const REPORT_WAIT_MS = 2_000;

interface Connection {
  sessionId: string;
  gate: GateClient;
}

/**
 * The session of a long-lived process. It outlasts idleness, but not being ended: once a person has
 * ended it, its gate refuses every call.
 */
export class AttachedSession {
  private connection?: Promise<Connection>;
  private lastCallAt = 0;
  private ended = false;
  private readonly reports = new Set<Promise<void>>();

  constructor(private readonly attachment: Attachment & { retryMs?: number }) {}

  connect(): Promise<Connection> {
    const idle = !this.ended && Date.now() - this.lastCallAt > REATTACH_AFTER_IDLE_MS;
    if (this.connection && !idle) return this.connection;
    this.lastCallAt = Date.now();
    const { url, timeoutMs, retryMs } = this.attachment;
    this.connection = attach(this.attachment).then(
      ({ sessionId, token }) => ({ sessionId, gate: new GateClient({ url, token, timeoutMs, retryMs }) }),
      (error: unknown) => {
        this.connection = undefined;
        throw error;
      },
    );
    return this.connection;
  }

  connectForCall(): Promise<Connection> {
    const connection = this.connect();
    this.lastCallAt = Date.now();
    return connection;
  }

  /** The call has run, so an absent server must not keep its result from the agent: retries go on behind. */
  async record(gate: GateClient, callId: string, attempt: string, result: CallResult): Promise<void> {
    const report = gate
      .report(callId, attempt, result)
      .catch((error: unknown) => {
        process.emitWarning(`Call ${callId} ran, but its result was not recorded. ${messageOf(error)}`);
      })
      .finally(() => this.reports.delete(report));
    this.reports.add(report);
    await Promise.race([report, sleep(REPORT_WAIT_MS, undefined, { ref: false })]);
  }

  async end(): Promise<void> {
    this.ended = true;
    await Promise.all(this.reports);
    try {
      await (await this.connection)?.gate.end();
    } catch (error) {
      if (!isUnauthorized(error)) throw error;
    }
  }
}
