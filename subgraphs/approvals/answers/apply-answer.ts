import { randomUUID } from "node:crypto";
import { approvalsLeft } from "../../../policy";
import { type Actor, actorOf, type Channel, invalid, type RequestContext } from "../../../schema";
import { json, sql, topics } from "../../../store";
import type { ReceiptDraft } from "../../access-control";
import type { LockedSession } from "../../sessions";
import { announceState } from "../calls/announce";
import type { Call, LockedCall } from "../calls/call";
import { secondsAfter } from "../calls/clock";
import { moveCall } from "../calls/move-call";
import type { QuestionAnswer } from "../calls/questions";
import { errorResult } from "../calls/result";
import { Answer, type AnswerDecision } from "./answer";
import type { LockedRequest } from "./find-request";
import { approvedPlaces, callersPlaces } from "./named-approvers";
import { abandonedRefusal, approvalRefusal, closedRefusal } from "./refusals";
import { rememberCall } from "./remembered";

export interface Answering {
  decision: AnswerDecision;
  reason: string | null;
  answers: QuestionAnswer[] | null;
  remember: boolean;
  /** Where the answer was given. */
  surface: Channel;
}

export function recordAnswer(
  { tx }: LockedSession,
  call: LockedCall,
  answer: Omit<Answer, "id" | "callId" | "createdAt">,
): Answer {
  const id = randomUUID();
  tx.enqueue(sql`
    INSERT INTO answers (id, workspace_id, call_id, decision, reason, answered_by, surface, receipt_id, places, created_at)
    VALUES (${id}, ${call.workspaceId}, ${call.id}, ${answer.decision}, ${answer.reason}, ${json(answer.answeredBy)},
      ${answer.surface}, ${answer.receiptId}, ${answer.places}, ${call.now})`);
  return { id, callId: call.id, createdAt: call.now, ...answer };
}

/** The approval then has as long to be started as the request had to be answered. */
export function approveCall(
  session: LockedSession,
  call: LockedCall,
  actor: Actor,
  changes: Partial<Pick<Call, "answers" | "answerReceiptIds">> = {},
): LockedCall {
  const lifeSeconds = (Number(call.expiresAt) - Number(call.createdAt)) / 1000;
  return moveCall(session, call, "approve", actor, {
    ...changes,
    expiresAt: secondsAfter(call.now, lifeSeconds),
  });
}

/** Records one answer, and moves the call if that settles it. It refuses before it writes. */
export async function applyAnswer(
  ctx: RequestContext,
  session: LockedSession,
  call: LockedRequest,
  answering: Answering,
  receipt: ReceiptDraft,
): Promise<{ answer: Answer; call: LockedCall }> {
  const { tx } = session;
  const { caller } = ctx;
  const { decision, reason, answers, remember, surface } = answering;
  const locked = ctx.within(tx);
  const refusal =
    closedRefusal(session, call) ??
    abandonedRefusal(call) ??
    (decision === "allow" ? await approvalRefusal(locked, call) : null);
  if (refusal) throw refusal;
  if (remember && (decision === "deny" || !call.rememberable)) {
    throw invalid({
      path: "remember",
      message: decision === "deny" ? "goes only with an approval" : "is not offered for this request",
    });
  }

  const actor = actorOf(caller);
  const approvers = decision === "allow" ? call.approvers : null;
  const places = approvers && (await callersPlaces(locked, call, approvers));
  const earlier = approvers ? await approvedPlaces(locked, call) : call.answerReceiptIds.map(() => []);
  const answer = recordAnswer(session, call, {
    decision,
    reason,
    answeredBy: actor,
    surface,
    receiptId: receipt.id,
    places,
  });
  if (decision === "deny") {
    const content = `Denied by ${caller.displayName ?? "a person"}${reason ? `: ${reason}` : ", who gave no reason."}`;
    return { answer, call: moveCall(session, call, "deny", actor, { result: errorResult(content) }) };
  }

  receipt.status = "accepted";
  const answerReceiptIds = [...call.answerReceiptIds, receipt.id];
  if (approvalsLeft(approvers?.places.length ?? 0, call.approvalsNeeded, [...earlier, places ?? []]) === 0) {
    const approved = approveCall(session, call, actor, { answers, answerReceiptIds });
    if (remember) rememberCall(session, call, actor);
    return { answer, call: approved };
  }
  tx.enqueue(sql`UPDATE calls SET answer_receipt_ids = ${answerReceiptIds} WHERE id = ${call.id}`);
  session.attribute(call);
  announceState(session, call, actor);
  tx.wake(topics.inbox(call.workspaceId));
  return { answer, call: { ...call, answerReceiptIds } };
}
