import { ApiError, forbidden, type RequestContext } from "../../../schema";
import { hasEnded, type LockedSession } from "../../sessions";
import type { LockedCall } from "../calls/call";
import type { CallOutline } from "../calls/contents";
import { hasExpired } from "../calls/clock";
import { callHooks } from "../calls/hooks";
import { loadAnswers } from "./answer";
import type { LockedRequest } from "./find-request";
import { namedApproverRefusal } from "./named-approvers";

export function closedRefusal({ row }: LockedSession, call: LockedCall): ApiError | null {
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

export function abandonedRefusal({ isAbandoned }: LockedRequest): ApiError | null {
  return isAbandoned
    ? new ApiError(
        "REQUEST_EXPIRED",
        "The request was withdrawn: the person or key behind it has lost access.",
      )
    : null;
}

/** Where several people must approve, an agent key is none of them, and a person and their keys are one. */
async function severalPeopleRefusal(ctx: RequestContext, call: CallOutline): Promise<ApiError | null> {
  const { caller } = ctx;
  if (call.approvalsNeeded < 2) return null;
  if (caller.userId === null)
    return forbidden(
      "role",
      `This needs the approval of ${call.approvalsNeeded} people, and an agent key is not one.`,
    );
  const earlier = await loadAnswers(ctx, call.id);
  const hasApproved = earlier.some(({ answeredBy }) => answeredBy.actorUserId === caller.userId);
  return hasApproved
    ? new ApiError("ALREADY_EXISTS", "You have approved this already. It now needs someone else.")
    : null;
}

/** Why someone who may answer for the session still may not approve this request. They can deny it. */
export async function approvalRefusal(ctx: RequestContext, call: CallOutline): Promise<ApiError | null> {
  for (const hooks of callHooks) {
    const refusal = await hooks.approvalRefusal?.(ctx, call);
    if (refusal) return refusal;
  }
  return (await severalPeopleRefusal(ctx, call)) ?? namedApproverRefusal(ctx, call);
}
