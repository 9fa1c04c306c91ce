import { randomUUID } from "node:crypto";
import { type Actor, ApiError, forbidden, type RequestContext } from "../../../schema";
import { sql, topics } from "../../../store";
import { insertReceipt, type ReceiptStatus } from "../../access-control";
import type { CallState, LockedSession } from "../../sessions";
import type { Call } from "../calls/call";
import type { CallOutline } from "../calls/contents";
import type { CallHooks } from "../calls/hooks";
import { notePullRequest } from "./pull-requests";
import { loadPush } from "./push";

const OUTCOMES: Partial<Record<CallState, ReceiptStatus>> = {
  executed: "succeeded",
  failed: "failed",
  unknown: "unknown",
};

/** What a push's move brings with it: a worker once it is approved, and a receipt once it has an outcome. */
function followPush({ tx }: LockedSession, call: Call, actor: Actor): void {
  if (call.kind !== "push") return;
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

async function approvalRefusal(ctx: RequestContext, call: CallOutline): Promise<ApiError | null> {
  const push = call.kind === "push" ? await loadPush(ctx, call.id) : null;
  if (ctx.caller.agentId && push?.requestedBy.principal.id === ctx.caller.keyId)
    return forbidden("self_approval", "An agent key cannot approve a push that it requested.");
  return push?.superseded
    ? new ApiError(
        "CHECKPOINT_MOVED",
        "The session has moved to another commit since this push was requested. Deny it, and request another.",
      )
    : null;
}

export const pushHooks: CallHooks = { moved: followPush, succeeded: notePullRequest, approvalRefusal };
