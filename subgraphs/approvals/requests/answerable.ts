import { enumType, type RequestContext, sessionRefusal, type ValueOf } from "../../../schema";
import { loadAnswers } from "../answers/answer";
import { severalPeopleRefusal } from "../answers/answer-call";
import type { Call } from "../calls/call";
import { pushApprovalRefusal } from "../pushes/approvable";
import { loadPush } from "../pushes/push";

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

/** What would refuse an answer for this session, by the same checks as `answerRequest`. */
export async function sessionObstacle(ctx: RequestContext, sessionId: string): Promise<Obstacle | null> {
  if (!ctx.caller.scopes.includes("sessions:approve")) {
    return { reason: "scope", message: "This key lacks the scope sessions:approve." };
  }
  const refusal = await sessionRefusal(ctx, "answer", sessionId);
  return (
    refusal && {
      reason: refusal.details?.reason_code === "self_approval" ? "self_approval" : "role",
      message: refusal.message,
    }
  );
}

async function pushObstacle(ctx: RequestContext, call: Call): Promise<Obstacle | null> {
  const push = call.kind === "push" ? await loadPush(ctx, call.id) : null;
  const refusal = push && pushApprovalRefusal(ctx.caller, push);
  return (
    refusal && {
      reason: refusal.code === "FORBIDDEN" ? "self_approval" : "superseded",
      message: refusal.message,
    }
  );
}

export async function requestObstacle(ctx: RequestContext, call: Call): Promise<Obstacle | null> {
  if (call.state !== "pending") return { reason: "closed", message: "The request is no longer open." };
  const obstacle = (await sessionObstacle(ctx, call.sessionId)) ?? (await pushObstacle(ctx, call));
  if (obstacle || call.approvalsNeeded < 2) return obstacle;
  const refusal = severalPeopleRefusal(ctx.caller, call, await loadAnswers(ctx, call.id), "allow");
  return (
    refusal && {
      reason: refusal.code === "FORBIDDEN" ? "role" : "already_approved",
      message: refusal.message,
    }
  );
}
