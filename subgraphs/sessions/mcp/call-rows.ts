import { sql, type Store, uuidOrNull } from "../../../store";

export interface McpCallRow {
  callId: string;
  /** Of its tool and input. */
  digest: Buffer;
  /** The connection and JSON-RPC id of the request that last waited for it. */
  requestName: string | null;
  /** That request, for a client that resumes its stream. */
  sealedRequest: Buffer | null;
}

interface Round {
  callId: string;
  attempt: string;
}

/** The calls of one session that a client of `/mcp` may come back for, to any replica. */
export class McpCallRows {
  constructor(
    private readonly store: Store,
    private readonly sessionId: string,
  ) {}

  /** The least recently used comes first, so that the retries of identical calls take one each. */
  async resume(digest: Buffer): Promise<string | undefined> {
    const row = await this.store.first<{ callId: string }>(sql`
      UPDATE mcp_open_calls SET state = 'open', used_at = now() WHERE call_id = (
        SELECT call_id FROM mcp_open_calls
        WHERE session_id = ${this.sessionId} AND digest = ${digest} AND state <> 'answered' ORDER BY used_at LIMIT 1)
      RETURNING call_id`);
    return row?.callId;
  }

  async save({ callId, digest, requestName, sealedRequest }: McpCallRow): Promise<void> {
    await this.store.run(sql`
      INSERT INTO mcp_open_calls (call_id, session_id, digest, state, request_name, sealed_request)
      VALUES (${callId}, ${this.sessionId}, ${digest}, 'open', ${requestName}, ${sealedRequest})
      ON CONFLICT (call_id) DO UPDATE SET request_name = excluded.request_name,
        sealed_request = excluded.sealed_request, used_at = now()`);
  }

  async sealedRequest(callId: string): Promise<Buffer | undefined> {
    const row = await this.store.first<McpCallRow>(sql`
      SELECT sealed_request FROM mcp_open_calls WHERE session_id = ${this.sessionId} AND call_id = ${uuidOrNull(callId)}`);
    return row?.sealedRequest ?? undefined;
  }

  /** A client ignores the answer to a request that it has cancelled, so that answer settles nothing. */
  async cancel(requestName: string): Promise<string | undefined> {
    const row = await this.store.first<{ callId: string }>(sql`
      UPDATE mcp_open_calls SET state = 'cancelled'
      WHERE session_id = ${this.sessionId} AND request_name = ${requestName} AND state = 'open' RETURNING call_id`);
    return row?.callId;
  }

  async settle(callId: string, from: "open" | "cancelled"): Promise<void> {
    await this.store.run(
      sql`UPDATE mcp_open_calls SET state = 'answered' WHERE call_id = ${callId} AND state = ${from}`,
    );
  }

  async addRound(digest: Buffer, { callId, attempt }: Round): Promise<void> {
    await this.store.run(sql`INSERT INTO mcp_rounds (call_id, session_id, digest, attempt)
      VALUES (${callId}, ${this.sessionId}, ${digest}, ${attempt})`);
  }

  takeRound(digest: Buffer): Promise<Round | undefined> {
    return this.store.first(sql`
      DELETE FROM mcp_rounds WHERE call_id = (
        SELECT call_id FROM mcp_rounds WHERE session_id = ${this.sessionId} AND digest = ${digest}
        ORDER BY used_at DESC LIMIT 1 FOR UPDATE SKIP LOCKED)
      RETURNING call_id, attempt`);
  }
}
