import { ApiError, channelOf, type RequestContext } from "../../../schema";
import type { ReceiptDraft } from "../../access-control";
import type { LockedSession } from "../../sessions";
import type { AnswerDecision } from "../answers/answer";
import { applyAnswer } from "../answers/apply-answer";
import { findRequest } from "../answers/find-request";
import { applyDeadlines } from "../deadlines/apply-deadlines";
import type { Push } from "./push";

export interface Resolving {
  decision: AnswerDecision;
  gitCommit: string;
  reason: string | null;
}

/** Answers a push as any request is answered, for a caller who says which commit they saw. Gives its id. */
export async function resolvePush(
  ctx: RequestContext,
  session: LockedSession,
  push: Push,
  { decision, gitCommit, reason }: Resolving,
  receipt: ReceiptDraft,
): Promise<string | ApiError> {
  const stored = await findRequest(session.tx, push.id);
  const call = stored && { ...stored, ...(await applyDeadlines(session, stored)) };
  if (call?.state !== "pending")
    return new ApiError(
      "PUSH_REQUEST_RESOLVED",
      "The push was approved or rejected already, or has expired.",
    );
  if (decision === "allow" && gitCommit !== push.gitCommit)
    return new ApiError(
      "CHECKPOINT_MOVED",
      `This request is for the commit ${push.gitCommit}, and no other.`,
    );
  try {
    const answering = { decision, reason, answers: null, remember: false, surface: channelOf(ctx.caller) };
    await applyAnswer(ctx, session, call, answering, receipt);
    return call.id;
  } catch (error) {
    // It refuses before it writes.
    if (error instanceof ApiError) return error;
    throw error;
  }
}
