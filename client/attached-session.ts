import { setTimeout as sleep } from "node:timers/promises";
import { attach, type Attachment } from "./attach";
import { GateClient, type CallResult } from "./gate";
import { isRetryable, isUnauthorized, messageOf } from "./http";

const REPORT_WAIT_MS = 2_000;

interface Connection {
  sessionId: string;
  gate: GateClient;
}

/**
 * The session of a long-lived process. When the server has ended it for being idle, another takes its place.
 * Once a person has ended it, its gate refuses every call.
 */
export class AttachedSession {
  private connection?: Promise<Connection>;
  private ended = false;
  private readonly reports = new Set<Promise<void>>();

  constructor(private readonly attachment: Attachment & { retryMs?: number }) {}

  connect(): Promise<Connection> {
    this.connection ??= this.open().catch((error: unknown) => {
      this.connection = undefined;
      throw error;
    });
    return this.connection;
  }

  private async open(): Promise<Connection> {
    const { url, timeoutMs, retryMs } = this.attachment;
    const { sessionId, token } = await attach(this.attachment);
    const renewToken = async (): Promise<string | undefined> => {
      if (this.ended) return undefined;
      try {
        const next = await attach({ ...this.attachment, replaces: connection.sessionId });
        connection.sessionId = next.sessionId;
        return next.token;
      } catch (error) {
        if (isRetryable(error)) throw error;
        return undefined;
      }
    };
    const connection = { sessionId, gate: new GateClient({ url, token, timeoutMs, retryMs, renewToken }) };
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
