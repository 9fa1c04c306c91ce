// Answering through GraphQL, and so also in the console and on /v1.
import {
  channelOf,
  Check,
  Ctx,
  Field,
  FieldResolver,
  ID,
  Input,
  InputType,
  Mutation,
  ObjectType,
  OPTIONAL,
  RequestAccess,
  type RequestContext,
  Resolver,
  Root,
  Scoped,
} from "../../../schema";
import { MutationInput, ReceiptStatus, Written } from "../../access-control";
import { Answer, AnswerDecision, loadAnswers } from "../answers/answer";
import { type AnswerInput, answerReason, answerRequest } from "../answers/answer-request";
import type { CallOutline } from "../calls/contents";
import { QuestionAnswerInput } from "../calls/questions";
import { RequestKind } from "../calls/request-kind";
import { loadRequest, Request } from "../requests/request";

@InputType("An answer to a request.")
class AnswerRequestInput extends MutationInput implements AnswerInput {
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
  recorded?: Answer;
}

@Resolver(() => AnswerRequestPayload)
export class AnswerResolver {
  @Mutation(
    () => AnswerRequestPayload,
    "Answers a request. Of two answers at once one wins, and the other gets REQUEST_EXPIRED.",
  )
  @Scoped("sessions:approve")
  @RequestAccess("answer", { id: "input.requestId" })
  async answerRequest(
    @Input(() => AnswerRequestInput) input: AnswerRequestInput,
    @Ctx() ctx: RequestContext,
  ): Promise<AnswerRequestPayload> {
    return { ...(await answerRequest(ctx, input, channelOf(ctx.caller))), receiptStatus: "accepted" };
  }

  @FieldResolver(() => Request, "The request as it is now.")
  request(
    @Root() { requestId }: AnswerRequestPayload,
    @Ctx() ctx: RequestContext,
  ): Promise<CallOutline | null> {
    return loadRequest(ctx, requestId);
  }

  @FieldResolver(() => Answer, "The answer.")
  async answer(
    @Root() { requestId, answerId, recorded }: AnswerRequestPayload,
    @Ctx() ctx: RequestContext,
  ): Promise<Answer | undefined> {
    return recorded ?? (await loadAnswers(ctx, requestId)).find(({ id }) => id === answerId);
  }
}
