import {
  AgentAccess,
  Args,
  Ctx,
  DateTime,
  enumType,
  Field,
  FieldResolver,
  Float,
  Int,
  ObjectType,
  Query,
  type RequestContext,
  Resolver,
  Root,
  rowLoader,
  Scoped,
  type ValueOf,
} from "../../../schema";
import { sql } from "../../../store";
import { Session, type SessionOutline } from "../sessions/session";
import { MAX_QUEUED_TURNS } from "../turns/queue";
import { DailyUsageArgs, dayOf, UsageArgs, usageRange } from "./scope";
import { turnSums, usageTotals, UsageTotals } from "./totals";

const CostKind = enumType("CostKind", "How a cost is known.", {
  estimated: "From the model's own report of its usage.",
  unmetered: "It is not: the agent is scripted, or runs on the user's side.",
});

@ObjectType("What a session has used in its life.")
class SessionUsage {
  @Field(() => DateTime, "When this was added up.") refreshedAt!: Date;
  @Field(() => String, "Its cost in US dollars, as a decimal.") costUsd!: string;
  @Field(() => CostKind, "How that is known.") costKind!: ValueOf<typeof CostKind>;
  @Field(() => Boolean, "False if a metered turn has not reported its cost.") costComplete!: boolean;
  @Field(() => Float, "The tokens that it read and wrote.") tokenCount!: number;
  @Field(() => Int, "How many turns may be queued at once.") queuedTurnLimit!: number;
  id!: string;
}

@ObjectType("What the turns of one day cost.")
class DailyCost {
  @Field(() => String, "The day, such as 2026-01-31.") day!: string;
  @Field(() => String, "The estimated cost in US dollars, as a decimal.") costUsd!: string;
  @Field(() => Float, "The tokens that they read and wrote.") tokenCount!: number;
}

const loadUsage = rowLoader<SessionUsage>(
  "id",
  (ids) => sql`
    SELECT sessions.id, now() AS refreshed_at, ${turnSums}, ${MAX_QUEUED_TURNS}::int AS queued_turn_limit,
      CASE WHEN sessions.runtime_kind = 'claude_agent_sdk' THEN 'estimated' ELSE 'unmetered' END AS cost_kind
    FROM sessions LEFT JOIN turns ON turns.session_id = sessions.id WHERE sessions.id = ANY(${ids}) GROUP BY sessions.id`,
);

@Resolver(() => Session)
export class UsageResolver {
  @FieldResolver(() => SessionUsage, "What it has used.")
  usage(@Root() { id }: SessionOutline, @Ctx() ctx: RequestContext): Promise<SessionUsage | null> {
    return loadUsage(ctx, id);
  }

  @Query(() => UsageTotals, "Adds up sessions, cost, tokens and time.")
  @Scoped("sessions:read")
  @AgentAccess("change_settings", { id: "agentId" })
  async usageSummary(
    @Args(() => UsageArgs) args: UsageArgs,
    @Ctx() ctx: RequestContext,
  ): Promise<UsageTotals> {
    return usageTotals(ctx, args, await usageRange(ctx, args));
  }

  @Query(() => [DailyCost], "Cost by day, oldest first. A day with no turn is left out.")
  @Scoped("sessions:read")
  @AgentAccess("change_settings", { id: "agentId" })
  async dailyCosts(
    @Args(() => DailyUsageArgs) args: DailyUsageArgs,
    @Ctx() ctx: RequestContext,
  ): Promise<DailyCost[]> {
    const range = await usageRange(ctx, args);
    return ctx.store.rows(sql`
      SELECT ${dayOf(sql`turns.created_at`, args)} AS day, ${turnSums}
      FROM turns JOIN sessions ON sessions.id = turns.session_id
      WHERE ${range.sessions} AND ${range.during(sql`turns.created_at`)} GROUP BY 1 ORDER BY 1`);
  }
}
