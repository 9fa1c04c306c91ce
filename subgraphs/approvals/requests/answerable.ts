import {
  type ApiError,
  enumType,
  type ErrorCode,
  type RequestContext,
  requestRefusal,
  sessionRefusal,
  type ValueOf,
} from "../../../schema";
import { approvalRefusal } from "../answers/refusals";
import type { CallOutline } from "../calls/contents";

export const UnanswerableReason = enumType("UnanswerableReason", "Why the caller may not answer.", {
  scope: "The credential lacks the scope `sessions:approve`.",
  role: "The caller did not start the session, and administers neither its agent nor the workspace.",
  self_approval:
    "An agent key cannot answer for a session that it started or a turn that it sent, or approve its own push. Nor can a named approver approve their own request.",
  not_approver:
    "A team's rule leaves the approval to others, or the caller's places are filled. They can still deny it.",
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

function obstacleOf(refusal: ApiError | null, otherwise: UnanswerableReason = "role"): Obstacle | null {
  if (!refusal) return null;
  const { code, details, message } = refusal;
  return {
    reason: details?.reason_code === "self_approval" ? "self_approval" : (REASONS[code] ?? otherwise),
    message,
  };
}

/** What would refuse an answer for this session, by the same checks as `answerRequest`. */
export async function sessionObstacle(ctx: RequestContext, sessionId: string): Promise<Obstacle | null> {
  return scopeObstacle(ctx) ?? obstacleOf(await sessionRefusal(ctx, "answer", sessionId));
}

function scopeObstacle({ caller }: RequestContext): Obstacle | null {
  return caller.scopes.includes("sessions:approve")
    ? null
    : { reason: "scope", message: "This key lacks the scope sessions:approve." };
}

export async function denialObstacle(ctx: RequestContext, call: CallOutline): Promise<Obstacle | null> {
  if (call.state !== "pending") return { reason: "closed", message: "The request is no longer open." };
  return scopeObstacle(ctx) ?? obstacleOf(await requestRefusal(ctx, "answer", call.id));
}

export async function requestObstacle(ctx: RequestContext, call: CallOutline): Promise<Obstacle | null> {
  return (
    (await denialObstacle(ctx, call)) ??
    obstacleOf(await approvalRefusal(ctx, call), call.approvers ? "not_approver" : "role")
  );
}
