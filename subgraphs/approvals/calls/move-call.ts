import type { Actor } from "../../../schema";
import { json, sql, type Sql, topics } from "../../../store";
import { recordAudit, settleReceipts } from "../../access-control";
import { type LockedSession, UNKNOWN_OUTCOME } from "../../sessions";
import { releaseFromLimits } from "../team-rules/limits";
import { byPolicy } from "./actors";
import { announceResult, announceState, auditEntry } from "./announce";
import { type Call, hasAsked, type LockedCall } from "./call";
import { findCalls } from "./find-calls";
import { callHooks } from "./hooks";
import { applyMask } from "./masking";
import { canMove, type MoveName, moveNamed } from "./moves";
import { errorResult } from "./result";

type Changes = Partial<
  Pick<
    Call,
    "runnerAttempt" | "answers" | "answerReceiptIds" | "result" | "exact" | "expiresAt" | "runDeadline"
  >
>;

/** The only way that a stored call changes state. Its events, audit entry and receipts go with the move. */
export function moveCall(
  session: LockedSession,
  call: LockedCall,
  name: MoveName,
  actor: Actor,
  changes: Changes = {},
): LockedCall {
  if (!canMove(call, name)) throw new Error(`A call that is ${call.state} cannot ${name}.`);
  const { tx } = session;
  const { to, cause = null } = moveNamed(name);
  const closesRequest = call.state === "pending";
  const changed: LockedCall = {
    ...call,
    ...changes,
    state: to,
    cause,
    decidedAt: closesRequest ? call.now : call.decidedAt,
    startedAt: to === "started" ? call.now : call.startedAt,
    finishedAt: changes.result ? call.now : null,
  };
  tx.enqueue(sql`
    UPDATE calls SET state = ${to}, cause = ${cause}, runner_attempt = ${changed.runnerAttempt}, answers = ${json(changed.answers)},
      answer_receipt_ids = ${changed.answerReceiptIds}, result = ${json(changed.result)}, expires_at = ${changed.expiresAt},
      exact = ${json(changed.exact)}, auto_approve_at = NULL, run_deadline = ${changed.runDeadline}, decided_at = ${changed.decidedAt},
      started_at = ${changed.startedAt}, finished_at = ${changed.finishedAt}
    WHERE id = ${call.id}`);
  const moved = applyMask(session, changed);
  recordAudit(tx, auditEntry(session, moved, `call_${to}`, actor, cause ? { cause } : {}));

  if (to === "started") session.noteStarted(call.tool);
  if (to === "denied" && call.ruleFacts?.usage) releaseFromLimits(tx, call.id);
  if (to === "started") settleReceipts(tx, moved.answerReceiptIds, "succeeded");
  if (to === "denied") {
    const error = {
      code: "REQUEST_EXPIRED",
      message: `The call was denied before it started (cause: ${cause}).`,
    } as const;
    settleReceipts(tx, moved.answerReceiptIds, "failed", error);
  }
  for (const hooks of callHooks) hooks.moved?.(session, moved, actor);
  if (closesRequest) {
    session.update({ openRequests: session.row.openRequests - 1 });
    tx.wake(topics.inbox(call.workspaceId));
    for (const hooks of callHooks) hooks.requestClosed?.(session, moved);
  }
  session.attribute(call);
  if (hasAsked(call))
    announceState(session, moved, name === "approve" || name === "deny" ? actor : undefined);
  announceResult(session, moved);
  tx.wake(topics.session(call.sessionId));
  return moved;
}

export function loseCall(session: LockedSession, call: LockedCall): LockedCall {
  return moveCall(session, call, "lose", byPolicy(session), { result: errorResult(UNKNOWN_OUTCOME) });
}

/** Cancels the calls that have not started. `why` completes a sentence for the model. */
export async function cancelUnstarted(
  session: LockedSession,
  actor: Actor,
  why: string,
  only: Sql = sql`true`,
): Promise<void> {
  for (const call of await findCalls(session, sql`state IN ('pending', 'approved') AND ${only}`)) {
    moveCall(session, call, "cancel", actor, {
      result: errorResult(`Cancelled before it ran: ${why}.`),
    });
  }
}

/** For when no runner of these calls can report any more. */
export async function loseStarted(session: LockedSession, only: Sql = sql`true`): Promise<void> {
  for (const call of await findCalls(session, sql`state = 'started' AND ${only}`)) loseCall(session, call);
}
