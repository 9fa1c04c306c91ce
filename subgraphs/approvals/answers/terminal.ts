// Answers given at the agent's own prompt. The server has only the client's word for them, so it takes few.
import type { Decision } from "../../../policy";
import { ApiError, forbidden, notFound, RequestContext, runnerIsLive, unauthorized } from "../../../schema";
import { sql } from "../../../store";
import { recordAudit } from "../../access-control";
import type { LockedSession, LockedRow } from "../../sessions";
import { byRunner } from "../calls/actors";
import { auditEntry } from "../calls/announce";
import type { Call, LockedCall } from "../calls/call";
import { isCallNamed } from "../calls/find-calls";
import { moveCall } from "../calls/move-call";
import { type AnswerInput, answerRequest } from "./answer-request";

/** Only a request that the person who started the session may approve alone. */
export function takesTerminalAnswer({ terms, createdByUserId }: LockedRow, decision: Decision): boolean {
  return (
    terms.attached?.terminalAnswers === true &&
    createdByUserId !== null &&
    decision.verdict === "ask" &&
    decision.approvals === 1 &&
    decision.team === undefined
  );
}

/** Answers as the session's creator. If the request was settled first, nothing changes. */
export async function answerInTerminal(
  ctx: RequestContext,
  callId: string,
  answer: Pick<AnswerInput, "decision" | "reason">,
): Promise<void> {
  const { sessionId, kind, tokenHash } = ctx.runner;
  const call = await ctx.store.first<Pick<Call, "id" | "inTerminal"> & { userId: string }>(sql`
    SELECT calls.id, in_terminal, created_by_user_id AS user_id FROM calls JOIN sessions ON sessions.id = session_id
    WHERE session_id = ${sessionId} AND ${isCallNamed(callId, null)}`);
  if (!call) throw notFound("call");
  if (!call.inTerminal) throw forbidden("role", "This call takes no answer from the terminal.");
  const asCreator = await RequestContext.forPerson(
    ctx.services,
    call.userId,
    ctx.request.id,
    async ({ db }) => {
      if (!(await db.first(sql`SELECT WHERE ${runnerIsLive(kind, tokenHash)}`))) throw unauthorized();
    },
  );
  try {
    await answerRequest(asCreator, { requestId: call.id, ...answer }, "terminal");
  } catch (error) {
    if (!(error instanceof ApiError) || error.code !== "REQUEST_EXPIRED") throw error;
  }
}

/** Records the start of a call that has run already, on a Yes of which the server hears only with its result. */
export function startAfterTheFact(session: LockedSession, call: LockedCall, attempt: string): LockedCall {
  if (!call.inTerminal || call.runnerAttempt !== null) return call;
  const actor = byRunner(session);
  if (call.state === "approved") return moveCall(session, call, "start", actor, { runnerAttempt: attempt });
  const detail = { cause: call.cause ?? "expired", surface: "terminal" };
  recordAudit(session.tx, auditEntry(session, call, "call_ran_despite_denial", actor, detail));
  return moveCall(session, call, "overrun", actor, { runnerAttempt: attempt, result: null });
}
