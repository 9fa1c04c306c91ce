import type { Actor } from "../../../schema";
import { recordSet, sql, type Sql, type Transaction } from "../../../store";
import { withWireKeys } from "../receipts/wire-keys";
import type { AuditAction } from "./actions";

export interface NewAuditEntry {
  workspaceId: string;
  action: AuditAction;
  actor: Actor;
  sessionId?: string | null;
  /** Null for none. If it is left out, the agent of the session is looked up. */
  agentId?: string | null;
  callId?: string | null;
  /** Every owner and admin reads it: no secret, and nothing that only a session's viewers may see. */
  detail: object;
}

type EntryRow = NewAuditEntry & { namesAgent: boolean };

const entryRows = recordSet<EntryRow>({
  workspaceId: "uuid",
  action: "text",
  actor: "jsonb",
  sessionId: "uuid",
  agentId: "uuid",
  namesAgent: "boolean",
  callId: "uuid",
  detail: "jsonb",
});

function insertEntries(entries: EntryRow[]): Sql {
  return sql`
    INSERT INTO audit_entries (workspace_id, action, actor, session_id, agent_id, call_id, detail)
    SELECT workspace_id, action, jsonb_strip_nulls(actor), session_id,
      CASE WHEN names_agent THEN agent_id ELSE (SELECT agent_id FROM sessions WHERE id = entry.session_id) END,
      call_id, detail
    FROM (${entryRows(entries)}) entry`;
}

export function recordAudit(tx: Transaction, ...entries: NewAuditEntry[]): void {
  for (const { workspaceId, action, actor, sessionId, agentId, callId, detail } of entries) {
    const namesAgent = agentId !== undefined;
    tx.enqueueLast(insertEntries, {
      workspaceId,
      action,
      actor,
      sessionId,
      agentId,
      namesAgent,
      callId,
      detail: withWireKeys(detail),
    });
  }
}
