import {
  Check,
  Ctx,
  Field,
  ID,
  Input,
  InputType,
  Mutation,
  notFound,
  OPTIONAL,
  type RequestContext,
  Resolver,
  Scoped,
  SessionAccess,
  sessionRefusal,
} from "../../../schema";
import { maskForCaller, MutationInput } from "../../access-control";
import type { AnswerDecision } from "../answers/answer";
import { answerReason } from "../answers/answer-request";
import { commitHash } from "./checkpoint";
import { loadPush, Push } from "./push";
import { requestPush } from "./request-push";
import { resolvePush } from "./resolve-push";
import { writePush } from "./write-push";

const RECORDED = "A refusal leaves a failed receipt, at `details.receipt_id`.";
const BY_THOSE_WHO_ANSWER = `It needs the ANSWER level of access to the session. ${RECORDED}`;

@InputType("A session whose latest checkpoint is to be pushed.")
class RequestPushInput extends MutationInput {
  @Field(() => ID, "The session.")
  sessionId!: string;

  @Field(() => ID, "If given, it must be the session's own repository.", OPTIONAL)
  repositoryId?: string | null;
}

@InputType("An answer to a push.")
class ResolvePushInput extends MutationInput {
  @Field(() => ID, "The session.")
  sessionId!: string;

  @Field(() => ID, "The push.")
  pushRequestId!: string;

  @Field(() => String, "The commit that the caller saw. An approval of any other is CHECKPOINT_MOVED.")
  @Check(commitHash)
  gitCommit!: string;

  @Field(() => String, "Why, in 8 KiB at most.", OPTIONAL)
  @Check(answerReason)
  reason?: string | null;
}

async function resolve(
  ctx: RequestContext,
  input: ResolvePushInput,
  decision: AnswerDecision,
): Promise<Push | null> {
  const push = await loadPush(ctx, input.pushRequestId);
  if (push?.sessionId !== input.sessionId.toLowerCase()) throw notFound("push request");
  const resolving = {
    decision,
    gitCommit: input.gitCommit,
    reason: await maskForCaller(ctx, input.reason ?? null),
  };
  return writePush(
    ctx,
    { operation: "resolve_push", action: decision === "allow" ? "approve" : "reject", input },
    // The rule for answering is asked here, and not by a directive, so that its refusal leaves a receipt.
    async (session, receipt) =>
      (await sessionRefusal(ctx.within(session.tx), "answer", input.sessionId)) ??
      resolvePush(ctx, session, push, resolving, receipt),
  );
}

@Resolver()
export class PushMutations {
  @Mutation(() => Push, `Asks to push a session's latest checkpoint to its own branch. ${RECORDED}`)
  @Scoped("sessions:write")
  @SessionAccess("message", { id: "input.sessionId" })
  requestPush(
    @Input(() => RequestPushInput) input: RequestPushInput,
    @Ctx() ctx: RequestContext,
  ): Promise<Push | null> {
    return writePush(ctx, { operation: "request_push", action: "request", input }, (session, receipt) =>
      requestPush(session, ctx.caller, input.repositoryId ?? null, receipt.id),
    );
  }

  @Mutation(() => Push, `Approves a push. ${BY_THOSE_WHO_ANSWER}`)
  @Scoped("sessions:approve")
  @SessionAccess("see", { id: "input.sessionId" })
  approvePush(
    @Input(() => ResolvePushInput) input: ResolvePushInput,
    @Ctx() ctx: RequestContext,
  ): Promise<Push | null> {
    return resolve(ctx, input, "allow");
  }

  @Mutation(() => Push, `Rejects a push. ${BY_THOSE_WHO_ANSWER}`)
  @Scoped("sessions:approve")
  @SessionAccess("see", { id: "input.sessionId" })
  rejectPush(
    @Input(() => ResolvePushInput) input: ResolvePushInput,
    @Ctx() ctx: RequestContext,
  ): Promise<Push | null> {
    return resolve(ctx, input, "deny");
  }
}
