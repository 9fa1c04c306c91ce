import {
  Arg,
  ByCredential,
  Ctx,
  DateTime,
  Field,
  ID,
  Input,
  Mutation,
  ObjectType,
  OPTIONAL,
  Query,
  type RequestContext,
  Resolver,
} from "../../../schema";
import { CallState, changeSession, DenialCause } from "../../sessions";
import { byRunner } from "../calls/actors";
import { type Call, hasAsked } from "../calls/call";
import { UNSTARTED } from "../calls/moves";
import { QuestionAnswer } from "../calls/questions";
import { CallResult } from "../calls/result";
import { endSession } from "../controls/end-session";
import { loadPush } from "../pushes/push";
import { requestUrl } from "../requests/request";
import { OfferToolsInput, ProposeCallInput, ReportCallInput, TerminalAnswerInput } from "./inputs";
import { offerTools } from "./offer-tools";
import { proposeCall } from "./propose-call";
import { findOwnCall, reportCall, reportTerminalAnswer, withdrawCall } from "./report-call";
import { openingsFor, WallOpenings } from "./walls";

@ObjectType("Where a call stands, for the agent that proposed it.")
class GateAnswer {
  @Field(() => CallState, "Its state. Ask again while it is PENDING or APPROVED.")
  state!: CallState;

  @Field(
    () => Boolean,
    "True only for the attempt that started the call, while it is STARTED. Run the tool on nothing else.",
  )
  run!: boolean;

  @Field(() => String, "Why it asks, runs or was denied, in plain words.")
  reason!: string;

  @Field(() => DenialCause, "Why it was denied.", OPTIONAL)
  cause!: DenialCause | null;

  @Field(() => ID, "Its request, if it asked.", OPTIONAL)
  requestId!: string | null;

  @Field(() => String, "The address of that request in the console.", OPTIONAL)
  url!: string | null;

  @Field(() => DateTime, "When it expires, while it has not started.", OPTIONAL)
  expiresAt!: Date | null;

  @Field(() => CallResult, "What to tell the model, once it has finished or been denied.", OPTIONAL)
  result!: CallResult | null;

  @Field(() => [QuestionAnswer], "The answers to a question.", OPTIONAL)
  answers!: QuestionAnswer[] | null;

  @Field(() => String, "Internal: the commit that a hosted agent's push is to send.", OPTIONAL)
  gitCommit?: string;

  @Field(() => WallOpenings, "Set for a command that must run confined.", OPTIONAL)
  walls?: WallOpenings;

  @Field(() => Boolean, "True when the client is to put the request in the agent's terminal too.", OPTIONAL)
  askInTerminal?: boolean;

  @Field(
    () => Boolean,
    "True when the client is to give no decision, so that the agent's own prompts apply.",
    OPTIONAL,
  )
  leaveToAgent?: boolean;
}

function answerFor(ctx: RequestContext, call: Call, attempt?: string): GateAnswer {
  const { state, cause, answers } = call;
  const result = call.exact?.result ?? call.result;
  const asked = hasAsked(call);
  return {
    state,
    cause,
    answers,
    run: state === "started" && call.runnerAttempt === attempt,
    reason: state === "denied" && result ? result.content : call.reason,
    requestId: asked ? call.id : null,
    url: asked ? requestUrl(ctx.settings, call.id) : null,
    expiresAt: UNSTARTED.includes(state) ? call.expiresAt : null,
    result: state === "unknown" ? null : result,
  };
}

@Resolver()
export class GateResolver {
  @Mutation(() => GateAnswer, "Asks whether a call may run, and starts it if so. It can always be repeated.")
  @ByCredential("gate_token", "lease_token")
  async proposeCall(
    @Input(() => ProposeCallInput) input: ProposeCallInput,
    @Ctx() ctx: RequestContext,
  ): Promise<GateAnswer> {
    const call = await proposeCall(ctx, input);
    const push = call.kind === "push" ? await loadPush(ctx, call.id) : null;
    const neverAsks = call.rules.watching === true || call.rules.mode === "bypassPermissions";
    return {
      gitCommit: push?.gitCommit,
      walls: call.confined ? await openingsFor(ctx, call) : undefined,
      askInTerminal: (call.inTerminal && call.state === "pending") || undefined,
      leaveToAgent: (input.hasOwnPrompts && neverAsks && call.verdict === "allow") || undefined,
      ...answerFor(ctx, call, input.attempt),
    };
  }

  @Mutation(
    () => GateAnswer,
    "Records the answer that a call's request got in the terminal, unless another came first.",
  )
  @ByCredential("gate_token")
  async reportTerminalAnswer(
    @Input(() => TerminalAnswerInput) input: TerminalAnswerInput,
    @Ctx() ctx: RequestContext,
  ): Promise<GateAnswer> {
    return answerFor(ctx, await reportTerminalAnswer(ctx, input));
  }

  @Query(() => GateAnswer, "Says where one of the session's calls stands. It starts nothing.")
  @ByCredential("gate_token")
  async callStatus(
    @Arg("callId", () => ID, "The agent's id for the call.") callId: string,
    @Ctx() ctx: RequestContext,
  ): Promise<GateAnswer> {
    return answerFor(ctx, await findOwnCall(ctx, callId));
  }

  @Mutation(() => GateAnswer, "Records a call's result. A repeat changes nothing.")
  @ByCredential("gate_token", "lease_token")
  async reportCall(
    @Input(() => ReportCallInput) input: ReportCallInput,
    @Ctx() ctx: RequestContext,
  ): Promise<GateAnswer> {
    return answerFor(ctx, await reportCall(ctx, input));
  }

  @Mutation(() => GateAnswer, "Withdraws a call that has not started.")
  @ByCredential("gate_token", "lease_token")
  async withdrawCall(
    @Arg("callId", () => ID, "The agent's id for the call.") callId: string,
    @Ctx() ctx: RequestContext,
  ): Promise<GateAnswer> {
    return answerFor(ctx, await withdrawCall(ctx, callId));
  }

  @Mutation(
    () => [String],
    "Notes an MCP server's tools, and names those that the session may offer its model.",
  )
  @ByCredential("gate_token", "lease_token")
  offerTools(
    @Input(() => OfferToolsInput) input: OfferToolsInput,
    @Ctx() ctx: RequestContext,
  ): Promise<string[]> {
    return offerTools(ctx, input);
  }

  @Mutation(() => ID, "Ends the attached session that the token belongs to, and gives its id.")
  @ByCredential("gate_token")
  async detachSession(@Ctx() ctx: RequestContext): Promise<string> {
    await ctx.store.transaction((tx) =>
      changeSession(tx, ctx.runner, (session) => endSession(session, "closed", byRunner(session))),
    );
    return ctx.runner.sessionId;
  }
}
