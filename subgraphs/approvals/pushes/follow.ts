import { randomUUID } from "node:crypto";
import type { Actor } from "../../../schema";
import { sql, topics } from "../../../store";
import { insertReceipt, type ReceiptStatus } from "../../access-control";
import type { CallState, LockedSession } from "../../sessions";
import type { Call } from "../calls/call";

const OUTCOMES: Partial<Record<CallState, ReceiptStatus>> = {
  executed: "succeeded",
  failed: "failed",
  unknown: "unknown",
};

/** What a push's move brings with it: a worker once it is approved, and a receipt once it has an outcome. */
export async function followPush({ tx }: LockedSession, call: Call, actor: Actor): Promise<void> {
  const { id, workspaceId, sessionId, turnId, state, result } = call;
  if (state === "approved" && turnId === null) tx.wake(topics.turns);
  const status = OUTCOMES[state];
  if (!status) return;
  const receiptId = randomUUID();
  insertReceipt(tx, {
    id: receiptId,
    workspaceId,
    operation: "push",
    target: { sessionId, turnId, requestId: id },
    actor,
    status,
    result: { pushRequestId: id, action: "push", verdict: "allow", refusal: null },
    error: state === "failed" && result ? { code: "GITHUB_REFUSED", message: result.content } : null,
  });
  tx.enqueue(sql`UPDATE pushes SET push_receipt_id = ${receiptId} WHERE id = ${id}`);
}
