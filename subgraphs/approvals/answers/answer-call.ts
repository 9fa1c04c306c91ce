import { actorOf, type Caller, channelOf, forbidden, invalid, ApiError } from "../../../schema";
import { sql, topics } from "../../../store";
import type { ReceiptDraft } from "../../access-control";
import { hasEnded, type LockedSession } from "../../sessions";
import { isAbandoned } from "../calls/abandoned";
import { announceState } from "../calls/announce";
import type { Call, LockedCall, QuestionAnswer } from "../calls/call";
import { hasExpired } from "../calls/deadlines";
import { errorResult, moveCall } from "../calls/move-call";
import { pushApprovalRefusal } from "../pushes/approvable";
import { pushOf } from "../pushes/push";
import { rememberCall } from "../remember/remembered";
import { Answer, type AnswerDecision, approveCall, recordAnswer } from "./answer";

export interface Answering {
  decision: AnswerDecision;
  reason: string | null;
  answers: QuestionAnswer[] | null;
  remember: boolean;
}

function closedRefusal({ row }: LockedSession, call: LockedCall): ApiError | null {
  if (call.state === "pending" && !hasExpired(call)) return null;
  if (call.state === "pending" || call.cause === "expired")
    return new ApiError("REQUEST_EXPIRED", "The request has expired.");
  if (call.cause !== "cancelled") {
    return new ApiError(
      "REQUEST_EXPIRED",
      `The request was settled already: the call was ${call.state === "denied" ? "denied" : "approved"}.`,
    );
  }
  const turnIsOver = call.turnId !== null && call.turnId !== row.currentTurnId && !hasEnded(row);
  return turnIsOver
    ? new ApiError("REQUEST_STALE", "The request's turn has ended.")
    : new ApiError("REQUEST_EXPIRED", "The request was cancelled.");
}

async function abandonedRefusal({ tx }: LockedSession, call: Call): Promise<ApiError | null> {
  return (await tx.first(sql`SELECT FROM calls WHERE id = ${call.id} AND ${isAbandoned}`))
    ? new ApiError(
        "REQUEST_EXPIRED",
        "The request was withdrawn: the person or key behind it has lost access.",
      )
    : null;
}

/** Where several people must approve, an agent key is none of them, and a person and their keys are one. */
export function severalPeopleRefusal(
  caller: Caller,
  call: Call,
  earlier: Answer[],
  decision: AnswerDecision,
): ApiError | null {
  if (call.approvalsNeeded < 2 || decision === "deny") return null;
  if (caller.userId === null)
    return forbidden(
      "role",
      `This needs the approval of ${call.approvalsNeeded} people, and an agent key is not one.`,
    );
  const hasApproved = earlier.some(({ answeredBy }) => answeredBy.actorUserId === caller.userId);
  return hasApproved
    ? new ApiError("ALREADY_EXISTS", "You have approved this already. It now needs someone else.")
    : null;
}

/** Records one answer, and moves the call if that settles it. Returns the answer's id. */
export async function answerCall(
  session: LockedSession,
  call: LockedCall,
  caller: Caller,
  answering: Answering,
  receipt: ReceiptDraft,
): Promise<string> {
  const { tx } = session;
  const { decision, reason, answers, remember } = answering;
  const earlier = call.approvalsNeeded > 1 ? await tx.repository(Answer).findBy({ callId: call.id }) : [];
  const push = call.kind === "push" && decision === "allow" ? await pushOf(session, call) : null;
  const refusal =
    closedRefusal(session, call) ??
    (await abandonedRefusal(session, call)) ??
    (push && pushApprovalRefusal(caller, push)) ??
    severalPeopleRefusal(caller, call, earlier, decision);
  if (refusal) throw refusal;
  if (remember && (decision === "deny" || !call.rememberable)) {
    throw invalid({
      path: "remember",
      message: decision === "deny" ? "goes only with an approval" : "is not offered for this request",
    });
  }

  const actor = actorOf(caller);
  const answerId = await recordAnswer(session, call, {
    decision,
    reason,
    answeredBy: actor,
    surface: channelOf(caller),
    receiptId: receipt.id,
  });
  if (decision === "deny") {
    const content = `Denied by ${caller.displayName ?? "a person"}${reason ? `: ${reason}` : ", who gave no reason."}`;
    await moveCall(session, call, "deny", actor, { result: errorResult(content) });
    return answerId;
  }

  receipt.status = "accepted";
  const answerReceiptIds = [...call.answerReceiptIds, receipt.id];
  if (earlier.length + 1 >= call.approvalsNeeded) {
    await approveCall(session, call, actor, { answers, answerReceiptIds });
    if (remember) await rememberCall(session, call, actor);
  } else {
    tx.enqueue(sql`UPDATE calls SET answer_receipt_ids = ${answerReceiptIds} WHERE id = ${call.id}`);
    session.attribute(call);
    announceState(session, call, actor);
    tx.wake(topics.inbox(call.workspaceId));
  }
  return answerId;
}
