import { type Caller, ApiError } from "../../../schema";
import { sql } from "../../../store";
import type { ReceiptDraft } from "../../access-control";
import type { LockedSession } from "../../sessions";
import type { AnswerDecision } from "../answers/answer";
import { answerCall } from "../answers/answer-call";
import { findCalls } from "../calls/call";
import { applyDeadlines } from "../calls/deadlines";
import type { Push } from "./push";

export interface Resolving {
  decision: AnswerDecision;
  gitCommit: string;
  reason: string | null;
}

/** Answers a push as any request is answered, for a caller who says which commit they saw. Gives its id. */
export async function resolvePush(
  session: LockedSession,
  caller: Caller,
  push: Push,
  { decision, gitCommit, reason }: Resolving,
  receipt: ReceiptDraft,
): Promise<string | ApiError> {
  const [stored] = await findCalls(session, sql`id = ${push.id}`);
  const call = stored && (await applyDeadlines(session, stored));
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
    await answerCall(session, call, caller, { decision, reason, answers: null, remember: false }, receipt);
    return call.id;
  } catch (error) {
    // It refuses before it writes.
    if (error instanceof ApiError) return error;
    throw error;
  }
}
