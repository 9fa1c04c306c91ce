import { json, sql, type Transaction } from "../../../store";
import type { Receipt } from "./receipt";

/** What a change is done to. `sessionId` or `agentId` also decides who may read its receipt. */
export type Target =
  | { sessionId: string; turnId?: number | null; requestId?: string }
  | { kind: string; id: string; agentId?: string | null }
  | { userId: string };

interface NewReceipt extends Pick<Receipt, "id" | "operation" | "actor" | "status" | "result" | "error"> {
  workspaceId: string;
  target: Target;
  retry?: { hash: Buffer; inputDigest: Buffer } | null;
}

function targetRef(target: Target, workspaceId: string): object {
  if ("userId" in target) return { user_id: target.userId, workspace_id: workspaceId };
  if ("kind" in target) return { resource: { kind: target.kind, id: target.id }, workspace_id: workspaceId };
  return {
    session_id: target.sessionId,
    turn_id: target.turnId?.toString() ?? null,
    request_id: target.requestId ?? null,
  };
}

/** Stores a receipt, and says what it is about. A change by a person or key goes through `write` instead. */
export function insertReceipt(
  tx: Transaction,
  { id, workspaceId, operation, target, actor, status, result, error, retry }: NewReceipt,
): { ref: object; sessionId: string | null; agentId: string | null } {
  const ref = targetRef(target, workspaceId);
  const sessionId = "sessionId" in target ? target.sessionId : null;
  const agentId = "kind" in target ? (target.kind === "agent" ? target.id : (target.agentId ?? null)) : null;
  tx.enqueue(sql`
    INSERT INTO receipts (id, workspace_id, operation, target, session_id, agent_id, actor, status, result, error, idempotency_hash, input_digest)
    VALUES (${id}, ${workspaceId}, ${operation}, ${json(ref)}, ${sessionId}, ${agentId}, ${json(actor)}, ${status},
      ${json(result)}, ${json(error)}, ${retry?.hash ?? null}, ${retry?.inputDigest ?? null})`);
  return { ref, sessionId, agentId };
}
