import type { Actor } from "../../../schema";
import { json, sql, type Transaction } from "../../../store";
import { withWireKeys } from "../receipts/wire-keys";
import type { AuditAction } from "./actions";

export interface NewAuditEntry {
  workspaceId: string;
  action: AuditAction;
  actor: Actor;
  sessionId?: string | null;
  /** By default, the agent of the session. */
  agentId?: string | null;
  callId?: string | null;
  /** Every owner and admin reads it: no secret, and nothing that only a session's viewers may see. */
  detail: object;
}

export function recordAudit(tx: Transaction, ...entries: NewAuditEntry[]): void {
  const rows = entries.map((entry) => ({ ...entry, detail: withWireKeys(entry.detail) }));
  tx.enqueue(sql`
    INSERT INTO audit_entries (workspace_id, action, actor, session_id, agent_id, call_id, detail)
    SELECT "workspaceId", action, actor, "sessionId",
      coalesce("agentId", (SELECT agent_id FROM sessions WHERE id = "sessionId")), "callId", detail
    FROM jsonb_to_recordset(${json(rows)}) AS entry (
      "workspaceId" uuid, action text, actor jsonb, "sessionId" uuid, "agentId" uuid, "callId" uuid, detail jsonb)`);
}
