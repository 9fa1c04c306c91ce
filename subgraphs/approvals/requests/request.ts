import {
  connectionOf,
  DateTime,
  Field,
  ID,
  Int,
  Key,
  ObjectType,
  OPTIONAL,
  type RequestContext,
  requestRefusal,
  rowLoader,
  Scoped,
  SessionAccess,
  type Settings,
} from "../../../schema";
import { sql } from "../../../store";
import { CallState, DenialCause, SESSION_DESCRIPTION } from "../../sessions";
import { type Answer, loadAnswers } from "../answers/answer";
import { type CallOutline, outline } from "../calls/contents";
import { Redaction } from "../calls/masking";
import { QuestionAnswer } from "../calls/questions";
import { RequestKind } from "../calls/request-kind";

@ObjectType(SESSION_DESCRIPTION, { name: "Session" })
@Key()
@Scoped("sessions:read")
@SessionAccess("see")
export class SessionReference {
  @Field(() => ID, "Its id.") id!: string;
}

@ObjectType("A stretch of a shell command, in UTF-16 code units.")
class Span {
  @Field(() => Int, "Where it starts.") start!: number;
  @Field(() => Int, "Where it ends, exclusive.") end!: number;
}

@ObjectType("A part of a shell command that whoever answers must see.")
export class RiskyPart {
  @Field(() => Span, "Where it lies.") span!: Span;
  @Field(() => String, "What it would do.") reason!: string;
  @Field(() => String, "Where it would run, spelled as the request's `folder`.", OPTIONAL) folder!:
    string | null;
}

/** Its values are `CallOutline` rows. Whoever returns one has checked that the caller sees it, which they may without its session. */
@ObjectType("A call that asked: what is asked while it is open, and its outcome afterwards.")
export class Request {
  @Field(() => ID, "Its id.") id!: string;
  @Field(() => RequestKind, "What it asks for.") kind!: RequestKind;
  @Field(() => ID, "Its session's id.") sessionId!: string;
  @Field(() => ID, "Its turn, in a hosted session.", OPTIONAL) turnId!: number | null;
  @Field(() => ID, "The agent's id for the call, as events give it.") toolUseId!: string;
  @Field(() => String, "The tool.") tool!: string;
  @Field(() => Redaction, "Set once the call has ended, if `input` is no longer what ran.", OPTIONAL)
  redaction!: Redaction | null;
  @Field(() => String, "One line on what it would do, made from the parameters.") summary!: string;
  @Field(() => String, "Why it asks.") reason!: string;
  @Field(() => String, "The id of the rule that asks.") rule!: string;
  @Field(() => Span, "The part of a shell command that is at fault.", OPTIONAL) span!: Span | null;
  @Field(() => CallState, "Where the call is in its life. The request is open while this is PENDING.")
  state!: CallState;
  @Field(() => DenialCause, "Why it was denied.", OPTIONAL) cause!: DenialCause | null;
  @Field(() => Int, "How many different people must approve it.") approvalsNeeded!: number;
  @Field(() => Boolean, "Whether an approval can cover the same call for the rest of the session.")
  rememberable!: boolean;
  @Field(() => Boolean, "For a command of a confined session: whether it runs inside the walls.", OPTIONAL)
  confined!: boolean | null;
  @Field(() => Boolean, "Whether it is also put to its creator in the agent's terminal.")
  inTerminal!: boolean;
  @Field(() => [QuestionAnswer], "What a question was answered.", { ...OPTIONAL, name: "questionAnswers" })
  answers!: QuestionAnswer[] | null;
  @Field(() => DateTime, "When it opened.") createdAt!: Date;
  @Field(() => DateTime, "When it is denied if nobody answers or, once approved, if it has not started.")
  expiresAt!: Date;
  @Field(() => DateTime, "When the call started.", OPTIONAL) startedAt!: Date | null;
  @Field(() => DateTime, "When it ended, by a result or a denial.", OPTIONAL) finishedAt!: Date | null;
}

export const RequestConnection = connectionOf(Request);

/** A request whose deadline has passed is closed, even before the sweep gets to it. */
export const isOpen = sql`calls.state = 'pending' AND calls.expires_at > now()`;

export const loadRequest = rowLoader<CallOutline>(
  "id",
  (ids) => sql`SELECT ${outline} FROM calls WHERE id = ANY(${ids}) AND approvals_needed > 0`,
);

/** The inbox closes a request that its viewer has lost sight of, and must tell them nothing newer. */
export async function visibleAnswers(ctx: RequestContext, { id }: CallOutline): Promise<Answer[]> {
  const [refusal, answers] = await Promise.all([requestRefusal(ctx, "see", id), loadAnswers(ctx, id)]);
  return refusal ? [] : answers;
}

export function requestUrl({ baseUrl }: Settings, requestId: string): string {
  return `${baseUrl}/requests/${requestId}`;
}
