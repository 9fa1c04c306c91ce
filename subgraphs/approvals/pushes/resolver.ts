import {
  Actor,
  Arg,
  Ctx,
  Field,
  FieldResolver,
  ID,
  ObjectType,
  OPTIONAL,
  Query,
  type RequestContext,
  Resolver,
  Root,
  Scoped,
  SessionAccess,
} from "../../../schema";
import type { CallState } from "../../sessions";
import { type Answer, loadAnswers } from "../answers/answer";
import type { CallOutline } from "../calls/contents";
import { Request, SessionReference } from "../requests/request";
import { targetBranch } from "../team-rules/rule-facts";
import { loadPush, loadSessionsPushes, Push, PushState } from "./push";

const STATES: Record<CallState, PushState> = {
  pending: "requested",
  denied: "rejected",
  approved: "approved",
  started: "pushing",
  executed: "pushed",
  failed: "failed",
  unknown: "failed",
};

@ObjectType("Who approved or rejected a push: a person or key, or the release's settings.")
class PushDecider {
  @Field(() => Actor, "The person or key.", OPTIONAL) actor?: Actor;
  @Field(() => String, "`policy`, when the settings approved it.", OPTIONAL) kind?: "policy";
  @Field(() => ID, "The release that has those settings.", OPTIONAL) agentReleaseId?: string | null;
}

/** Why a push ended as it did, where that was nobody's choice. */
function mishapOf({ callState, cause }: Push): string | null {
  return callState === "unknown" ? "unknown" : cause === "person" ? null : cause;
}

async function decidingAnswer(ctx: RequestContext, push: Push): Promise<Answer | undefined> {
  const isAnswered = push.callState === "denied" ? push.cause === "person" : push.callState !== "pending";
  return isAnswered ? (await loadAnswers(ctx, push.id)).at(-1) : undefined;
}

@Resolver(() => Push)
export class PushResolver {
  @Query(() => Push, "One of a session's pushes.", OPTIONAL)
  @Scoped("sessions:read")
  @SessionAccess("see", { id: "sessionId" })
  async push(
    @Arg("sessionId", () => ID, "The session.") sessionId: string,
    @Arg("id", () => ID, "The push's id.") id: string,
    @Ctx() ctx: RequestContext,
  ): Promise<Push | null> {
    const push = await loadPush(ctx, id);
    return push?.sessionId === sessionId.toLowerCase() ? push : null;
  }

  @FieldResolver(() => String, "The branch, which is always `agent/` and the session's id.")
  targetBranch(@Root() { sessionId }: Push): string {
    return targetBranch(sessionId);
  }

  @FieldResolver(() => PushState, "How far it has got.")
  state(@Root() { callState }: Push): PushState {
    return STATES[callState];
  }

  @FieldResolver(() => PushDecider, "Who settled it. Null while it waits, or if nobody did.", OPTIONAL)
  async resolvedBy(@Root() push: Push, @Ctx() ctx: RequestContext): Promise<PushDecider | null> {
    if (push.verdict === "allow" && !push.cause) return { kind: "policy", agentReleaseId: push.releaseId };
    const answer = await decidingAnswer(ctx, push);
    return answer ? { actor: answer.answeredBy } : null;
  }

  @FieldResolver(
    () => String,
    "The reason given with its answer, or else `expired`, `cancelled`, `policy` or `unknown`.",
    OPTIONAL,
  )
  async resolutionReason(@Root() push: Push, @Ctx() ctx: RequestContext): Promise<string | null> {
    return mishapOf(push) ?? (await decidingAnswer(ctx, push))?.reason ?? null;
  }

  @FieldResolver(() => ID, "The receipt of the answer that settled it.", OPTIONAL)
  async resolutionReceiptId(@Root() push: Push, @Ctx() ctx: RequestContext): Promise<string | null> {
    return (await decidingAnswer(ctx, push))?.receiptId ?? null;
  }

  @FieldResolver(() => String, "The address of the pushed commit, for an http(s) remote.", OPTIONAL)
  link(@Root() { result }: Push): string | null {
    return result?.link ?? null;
  }
}

@Resolver(() => Request)
export class RequestPushResolver {
  @FieldResolver(() => Push, "What a push would send. Null for any other kind.", {
    ...OPTIONAL,
    name: "push",
  })
  pushOfRequest(@Root() { id, kind }: CallOutline, @Ctx() ctx: RequestContext): Promise<Push | null> | null {
    return kind === "push" ? loadPush(ctx, id) : null;
  }
}

@Resolver(() => SessionReference)
export class SessionPushesResolver {
  @FieldResolver(() => [Push], "Its pushes, newest first.")
  pushes(@Root() { id }: SessionReference, @Ctx() ctx: RequestContext): Promise<Push[]> {
    return loadSessionsPushes(ctx, id);
  }
}
