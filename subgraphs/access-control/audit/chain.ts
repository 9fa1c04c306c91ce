import { hash as digest } from "node:crypto";
import { stringify } from "safe-stable-stringify";
import { type Queryable, sql } from "../../../store";
import type { AuditEntry } from "./entry";

/** The end of a chain, or of its first `length` entries. */
export interface Head {
  length: number;
  hash: string;
}

export const EMPTY_CHAIN: Head = { length: 0, hash: "0".repeat(64) };

/**
 * Hashes an entry as it is exported, so that an export can be checked without this program.
 * Stored chains depend on this exact form: it can never change.
 */
export function hashEntry(entry: Omit<AuditEntry, "hash">): string {
  // Spread, since a row that was tampered with may hold any JSON here.
  const { principal, actorUserId, agentId, displayName } = { ...entry.actor };
  const line = stringify({
    id: entry.id,
    workspace_id: entry.workspaceId,
    action: entry.action,
    actor: { principal, actor_user_id: actorUserId, agent_id: agentId, display_name: displayName },
    session_id: entry.sessionId,
    agent_id: entry.agentId,
    call_id: entry.callId,
    detail: entry.detail,
    occurred_at: entry.occurredAt,
    previous_hash: entry.previousHash,
  });
  return digest("sha256", String(line));
}

/** The heads are kept apart from the entries, so that removing the newest entries shows too. */
export async function readHeads(db: Queryable, workspaceIds: string[]): Promise<Map<string, Head>> {
  const rows = await db.rows<Head & { workspaceId: string }>(sql`
    SELECT workspace_id, position::float8 AS length, encode(hash, 'hex') AS hash
    FROM audit_heads WHERE workspace_id = ANY(${workspaceIds})`);
  return new Map(rows.map(({ workspaceId, ...head }) => [workspaceId, head]));
}
