import {
  type ApiError,
  enumType,
  type ErrorCode,
  type RequestContext,
  sessionRefusal,
  type ValueOf,
} from "../../../schema";
import { approvalRefusal } from "../answers/refusals";
import type { Call } from "../calls/call";

export const UnanswerableReason = enumType("UnanswerableReason", "Why the caller may not answer.", {
  scope: "The credential lacks the scope `sessions:approve`.",
  role: "The caller did not start the session, and administers neither its agent nor the workspace.",
  self_approval:
    "An agent key cannot answer for a session that it started or a turn that it sent, or approve its own push.",
  already_approved: "The caller has approved, and the request waits for others. They can still deny it.",
  superseded: "It is a push, and its session has moved to another commit since. It can still be denied.",
  closed: "The request is no longer open.",
});
export type UnanswerableReason = ValueOf<typeof UnanswerableReason>;

export interface Obstacle {
  reason: UnanswerableReason;
  message: string;
}

const REASONS: Partial<Record<ErrorCode, UnanswerableReason>> = {
  CHECKPOINT_MOVED: "superseded",
  ALREADY_EXISTS: "already_approved",
};

function obstacleOf(refusal: ApiError | null): Obstacle | null {
  if (!refusal) return null;
  const { code, details, message } = refusal;
  return {
    reason: details?.reason_code === "self_approval" ? "self_approval" : (REASONS[code] ?? "role"),
    message,
  };
}

/** What would refuse an answer for this session, by the same checks as `answerRequest`. */
export async function sessionObstacle(ctx: RequestContext, sessionId: string): Promise<Obstacle | null> {
  if (!ctx.caller.scopes.includes("sessions:approve")) {
    return { reason: "scope", message: "This key lacks the scope sessions:approve." };
  }
  return obstacleOf(await sessionRefusal(ctx, "answer", sessionId));
}

export async function requestObstacle(ctx: RequestContext, call: Call): Promise<Obstacle | null> {
  if (call.state !== "pending") return { reason: "closed", message: "The request is no longer open." };
  return (await sessionObstacle(ctx, call.sessionId)) ?? obstacleOf(await approvalRefusal(ctx, call));
}
