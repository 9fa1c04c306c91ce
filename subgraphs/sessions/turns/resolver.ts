import {
  Arg,
  Args,
  connectionOf,
  Ctx,
  Field,
  FieldResolver,
  ID,
  Int,
  ObjectType,
  OPTIONAL,
  type Page,
  PageArgs,
  paginate,
  Query,
  type RequestContext,
  Resolver,
  Root,
  Scoped,
  SessionAccess,
} from "../../../schema";
import { sql } from "../../../store";
import { Author, loadAuthor } from "../sessions/references";
import { loadSession } from "../sessions/session";
import { attemptId, findTurn, resultSubtype, Turn, TurnStatus } from "./turn";

const TurnConnection = connectionOf(Turn);

@ObjectType("How a turn ended.")
class TurnResult {
  @Field(() => String, "`success`, or `error_during_execution`.")
  subtype!: string;

  @Field(() => String, "The agent's closing text, or the cause of the failure.")
  text!: string;
}

@ObjectType("What a turn used.")
class TurnUsage {
  @Field(() => Int, "Tokens that the model read.")
  inputTokens!: number;

  @Field(() => Int, "Tokens that the model wrote.")
  outputTokens!: number;

  @Field(
    () => String,
    "The estimated cost in US dollars, as a decimal. Null when it is not metered.",
    OPTIONAL,
  )
  costUsd!: string | null;
}

@ObjectType("One worker's try at a turn.")
class TurnAttempt {
  @Field(() => ID, "Its id, as events give it.")
  attemptId!: string | null;
}

@Resolver(() => Turn)
export class TurnResolver {
  @Query(() => TurnConnection, "A session's turns, oldest first.")
  @Scoped("sessions:read")
  @SessionAccess("see", { id: "sessionId" })
  turns(
    @Arg("sessionId", () => ID, "The session.") sessionId: string,
    @Args(() => PageArgs) page: PageArgs,
    @Ctx() ctx: RequestContext,
  ): Promise<Page<Turn>> {
    return paginate(ctx, page, {
      select: sql`*`,
      from: sql`turns`,
      where: sql`session_id = ${sessionId}`,
      orderBy: ["id"],
    });
  }

  @Query(() => Turn, "One turn.", OPTIONAL)
  @Scoped("sessions:read")
  @SessionAccess("see", { id: "sessionId" })
  turn(
    @Arg("sessionId", () => ID, "The session.") sessionId: string,
    @Arg("turnId", () => ID, "The turn's number.") turnId: string,
    @Ctx() ctx: RequestContext,
  ): Promise<Turn> {
    return findTurn(ctx.store, sessionId, turnId);
  }

  @FieldResolver(() => TurnStatus, "How far it has got.")
  async status(@Root() { state, sessionId }: Turn, @Ctx() ctx: RequestContext): Promise<TurnStatus> {
    const waits = state === "running" && (await loadSession(ctx, sessionId))?.status === "needs_input";
    return waits ? "needs_input" : state;
  }

  @FieldResolver(() => Author, "Who sent it. Null for an agent key.", OPTIONAL)
  createdBy(@Root() turn: Turn, @Ctx() ctx: RequestContext): Promise<Author | null> {
    return loadAuthor(ctx, turn.sentByUserId);
  }

  @FieldResolver(() => TurnResult, "How it ended, once it has.", OPTIONAL)
  result(@Root() { state, resultText }: Turn): TurnResult | null {
    return resultText === null ? null : { subtype: resultSubtype(state), text: resultText };
  }

  @FieldResolver(() => TurnUsage, "What it used, once it has ended.", OPTIONAL)
  usage(@Root() turn: Turn): TurnUsage | null {
    return turn.endedAt && turn;
  }

  @FieldResolver(() => [TurnAttempt], "Each try at it. There are several when a worker was lost.", {
    name: "attempts",
  })
  tries(@Root() { attempts }: Turn): TurnAttempt[] {
    return Array.from({ length: attempts }, (_, index) => ({ attemptId: attemptId(index + 1) }));
  }
}
