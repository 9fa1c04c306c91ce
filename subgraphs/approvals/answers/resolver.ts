import {
  atMostBytes,
  Check,
  Ctx,
  Field,
  FieldResolver,
  ID,
  Input,
  InputType,
  invalid,
  Mutation,
  notFound,
  ObjectType,
  OPTIONAL,
  type RequestContext,
  requestsSessionId,
  Resolver,
  Root,
  Scoped,
  SessionAccess,
} from "../../../schema";
import { sql } from "../../../store";
import { MutationInput, ReceiptStatus, write, Written } from "../../access-control";
import { changeSession } from "../../sessions";
import { type Call, findCalls, hasAsked, RequestKind } from "../calls/call";
import { QuestionAnswerInput, readAnswers } from "../requests/questions";
import { loadRequest, Request } from "../requests/request";
import { Answer, AnswerDecision, loadAnswers } from "./answer";
import { answerCall, type Answering } from "./answer-call";

export const answerReason = atMostBytes(8192).transform((text) => text.trim() || null);

@InputType("An answer to a request.")
class AnswerRequestInput extends MutationInput {
  @Field(() => ID, "The request.")
  requestId!: string;

  @Field(
    () => AnswerDecision,
    "Allow or deny. A question needs none with its `answers`, and is declined by DENY.",
    OPTIONAL,
  )
  decision?: AnswerDecision | null;

  @Field(() => String, "Why, in 8 KiB at most. The model is told a denial's reason.", OPTIONAL)
  @Check(answerReason)
  reason?: string | null;

  @Field(() => [QuestionAnswerInput], "For a question: one answer to each of its parts.", OPTIONAL)
  answers?: QuestionAnswerInput[] | null;

  @Field(
    () => Boolean,
    "Also allows the same call for the rest of the session, where the request is `rememberable`.",
    OPTIONAL,
  )
  remember?: boolean | null;

  @Field(() => ID, "If given, it must be the request's session.", OPTIONAL)
  sessionId?: string | null;

  @Field(
    () => RequestKind,
    "If given, it must be the request's kind. PERMISSION stands for PUSH too.",
    OPTIONAL,
  )
  kind?: RequestKind | null;
}

@ObjectType("An answer that has been recorded.")
class AnswerRequestPayload extends Written {
  @Field(
    () => ReceiptStatus,
    "The receipt's status when it was made. An approval's succeeds when the call starts.",
  )
  receiptStatus!: ReceiptStatus;

  requestId!: string;
  answerId!: string;
}

function answeringOf(call: Call, input: AnswerRequestInput): Answering {
  const { kind, decision, answers, reason = null } = input;
  const isQuestion = call.kind === "question";
  if (kind && kind !== call.kind && !(kind === "permission" && call.kind === "push")) {
    throw invalid({ path: "kind", message: `must be ${call.kind} for this request` });
  }
  const takesAnswers = isQuestion && decision !== "deny";
  if (answers && !takesAnswers)
    throw invalid({ path: "answers", message: "go only with a question that is not denied" });
  if (!decision && !isQuestion) throw invalid({ path: "decision", message: "is required" });
  return {
    decision: decision ?? "allow",
    reason,
    answers: takesAnswers ? readAnswers(call.input, answers ?? []) : null,
    remember: input.remember ?? false,
  };
}

@Resolver(() => AnswerRequestPayload)
export class AnswerResolver {
  @Mutation(
    () => AnswerRequestPayload,
    "Answers a request. Of two answers at once one wins, and the other gets REQUEST_EXPIRED.",
  )
  @Scoped("sessions:approve")
  @SessionAccess("answer", { request: "input.requestId" })
  async answerRequest(
    @Input(() => AnswerRequestInput) input: AnswerRequestInput,
    @Ctx() ctx: RequestContext,
  ): Promise<AnswerRequestPayload> {
    const { caller } = ctx;
    const sessionId = await requestsSessionId(ctx, input.requestId);
    if (!sessionId || sessionId !== (input.sessionId?.toLowerCase() ?? sessionId)) throw notFound("request");
    const written = await write(
      ctx,
      { operation: "answer", target: { sessionId }, input, detail: {}, concurrent: true },
      (tx, receipt) =>
        changeSession(tx, { workspaceId: caller.workspaceId, sessionId }, async (session) => {
          const [call] = await findCalls(session, sql`id = ${input.requestId}`);
          if (!call || !hasAsked(call)) throw notFound("request");
          const answering = answeringOf(call, input);
          receipt.target = { sessionId, turnId: call.turnId, requestId: call.id };
          receipt.detail = {
            tool: call.tool,
            inputDigest: call.inputDigest,
            decision: answering.decision,
            remember: answering.remember,
          };
          return {
            requestId: call.id,
            answerId: await answerCall(session, call, caller, answering, receipt),
          };
        }),
    );
    return { ...written, receiptStatus: "accepted" };
  }

  @FieldResolver(() => Request, "The request as it is now.")
  request(@Root() { requestId }: AnswerRequestPayload, @Ctx() ctx: RequestContext): Promise<Call | null> {
    return loadRequest(ctx, requestId);
  }

  @FieldResolver(() => Answer, "The answer.")
  async answer(
    @Root() { requestId, answerId }: AnswerRequestPayload,
    @Ctx() ctx: RequestContext,
  ): Promise<Answer | undefined> {
    return (await loadAnswers(ctx, requestId)).find(({ id }) => id === answerId);
  }
}
