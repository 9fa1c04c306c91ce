import {
  AgentAccess,
  Args,
  Ctx,
  DateTime,
  Field,
  Float,
  ID,
  Int,
  ObjectType,
  OPTIONAL,
  Query,
  type RequestContext,
  Resolver,
  Scoped,
  seesSession,
} from "../../../schema";
import { sql, type Sql } from "../../../store";
import {
  DailyUsageArgs,
  dayOf,
  UsageArgs,
  usageRange,
  type UsageRange,
  usageTotals,
  UsageTotals,
} from "../../sessions";
import { wasApproved } from "../calls/expressions";

const RECENT = 20;

@ObjectType("A declared write, push or pull request that was executed.")
class Achievement {
  @Field(() => ID, "Its call's id.") id!: string;
  @Field(() => DateTime, "When it was done.") createdAt!: Date;
  @Field(() => ID, "Its session.") sessionId!: string;
  @Field(() => String, "That session's title.") sessionTitle!: string;
  @Field(() => String, "The call's summary.") title!: string;
  @Field(() => String, "The address of what it made or changed.", OPTIONAL) link!: string | null;
}

@ObjectType("What agents got done in a period.")
class Achievements {
  @Field(() => UsageTotals, "What their sessions used.") totals!: UsageTotals;
  @Field(() => Int, "How many there were, in sessions seen or not.") achievementCount!: number;
  @Field(() => [Achievement], `The newest ${RECENT} in sessions that the caller sees.`)
  recent!: Achievement[];
}

@ObjectType("The calls of one day, by their verdict.")
class DailyCalls {
  @Field(() => String, "The day, such as 2026-01-31.") day!: string;
  @Field(() => Int, "How many were allowed at once.") allowed!: number;
  @Field(() => Int, "How many asked.") asked!: number;
  @Field(() => Int, "How many were denied at once.") denied!: number;
  @Field(() => Float, "The median wait for those that were answered.", OPTIONAL) medianAnswerSeconds!:
    number | null;
}

function callsIn({ caller }: RequestContext, range: UsageRange): Sql {
  return sql`calls JOIN sessions ON sessions.id = calls.session_id
    WHERE calls.workspace_id = ${caller.workspaceId} AND ${range.sessions} AND ${range.during(sql`calls.created_at`)}`;
}

@Resolver()
export class CallUsageResolver {
  @Query(() => Achievements, "Counts and lists what agents got done.")
  @Scoped("sessions:read")
  @AgentAccess("change_settings", { id: "agentId" })
  async achievements(
    @Args(() => UsageArgs) args: UsageArgs,
    @Ctx() ctx: RequestContext,
  ): Promise<Achievements> {
    const range = await usageRange(ctx, args);
    const achieved = sql`${callsIn(ctx, range)} AND calls.achieves AND calls.state = 'executed'`;
    const { count } = await ctx.store.one<{ count: number }>(sql`SELECT count(*)::int FROM ${achieved}`);
    // The link is taken out here, since SQL cannot look into JSON that holds a NUL.
    const recent = await ctx.store.rows<Omit<Achievement, "link"> & { result: { link?: string | null } }>(sql`
      SELECT calls.id, calls.finished_at AS created_at, calls.session_id, sessions.title AS session_title, calls.summary AS title, calls.result
      FROM ${achieved} AND ${seesSession(ctx.caller)} ORDER BY calls.finished_at DESC LIMIT ${RECENT}`);
    return {
      totals: await usageTotals(ctx, args, range),
      achievementCount: count,
      recent: recent.map(({ result, ...achievement }) => ({ ...achievement, link: result.link ?? null })),
    };
  }

  @Query(
    () => [DailyCalls],
    "Calls by day, oldest first, in sessions seen or not. A day with none is left out.",
  )
  @Scoped("sessions:read")
  @AgentAccess("change_settings", { id: "agentId" })
  async dailyCalls(
    @Args(() => DailyUsageArgs) args: DailyUsageArgs,
    @Ctx() ctx: RequestContext,
  ): Promise<DailyCalls[]> {
    return ctx.store.rows(sql`
      SELECT ${dayOf(sql`calls.created_at`, args)} AS day,
        count(*) FILTER (WHERE verdict = 'allow')::int AS allowed, count(*) FILTER (WHERE verdict = 'ask')::int AS asked,
        count(*) FILTER (WHERE verdict = 'deny')::int AS denied,
        percentile_cont(0.5) WITHIN GROUP (ORDER BY extract(epoch FROM decided_at - calls.created_at))
          FILTER (WHERE ${wasApproved} OR (verdict = 'ask' AND cause = 'person')) AS median_answer_seconds
      FROM ${callsIn(ctx, await usageRange(ctx, args))} GROUP BY 1 ORDER BY 1`);
  }
}
