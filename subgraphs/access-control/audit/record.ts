import type { Actor } from "../../../schema";
import { setStatement, sql, type Transaction } from "../../../store";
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

const insertEntries = setStatement<NewAuditEntry>(
  {
    workspaceId: "uuid",
    action: "text",
    actor: "jsonb",
    sessionId: "uuid",
    agentId: "uuid",
    callId: "uuid",
    detail: "jsonb",
  },
  (entries) => sql`
    INSERT INTO audit_entries (workspace_id, action, actor, session_id, agent_id, call_id, detail)
    SELECT workspace_id, action, jsonb_strip_nulls(actor), session_id,
      coalesce(agent_id, (SELECT agent_id FROM sessions WHERE id = entry.session_id)), call_id, detail
    FROM (${entries}) entry`,
);

export function recordAudit(tx: Transaction, ...entries: NewAuditEntry[]): void {
  for (const entry of entries)
    tx.enqueueLast(insertEntries, { ...entry, detail: withWireKeys(entry.detail) });
}
