import { DateTime, Field, Float, Int, ObjectType, type RequestContext, Shareable } from "../../../schema";
import { sql } from "../../../store";
import type { UsageArgs, UsageRange } from "./scope";

/** Sums over rows of `turns`, joined to their `sessions`. Only Claude's turns are metered. */
export const turnSums = sql`
  coalesce(sum(turns.input_tokens::bigint + turns.output_tokens), 0)::float AS token_count,
  round(coalesce(sum(turns.cost_usd), 0), 6)::text AS cost_usd,
  coalesce(bool_and(turns.cost_usd IS NOT NULL OR turns.started_at IS NULL OR sessions.runtime_kind <> 'claude_agent_sdk'), true) AS cost_complete,
  coalesce(round(extract(epoch FROM sum(coalesce(turns.ended_at, now()) - turns.started_at))), 0)::float AS run_seconds`;

@ObjectType("A stretch of time.")
@Shareable()
class Period {
  @Field(() => DateTime, "Its start.") since!: Date;
  @Field(() => DateTime, "Its end, exclusive.") until!: Date;
}

@ObjectType("What sessions used in a period. It is the same whoever asks.")
@Shareable()
export class UsageTotals {
  @Field(() => String, "The scope that was asked for, in lower case.") scope!: string;
  @Field(() => Period, "The period.") period!: Period;
  @Field(() => DateTime, "When this was added up.") refreshedAt!: Date;
  @Field(() => Int, "How many sessions were started.") sessionCount!: number;
  @Field(() => String, "The estimated cost of the turns that were sent, in US dollars, as a decimal.")
  costUsd!: string;
  @Field(() => Boolean, "False if a metered turn has not reported its cost.") costComplete!: boolean;
  @Field(() => Float, "The tokens that those turns read and wrote.") tokenCount!: number;
  @Field(() => Float, "How long they ran, waiting included.") runSeconds!: number;
}

export async function usageTotals(
  ctx: RequestContext,
  args: UsageArgs,
  range: UsageRange,
): Promise<UsageTotals> {
  const sums = await ctx.store.one<Omit<UsageTotals, "scope" | "period">>(sql`
    SELECT now() AS refreshed_at, ${turnSums},
      (SELECT count(*)::int FROM sessions WHERE ${range.sessions} AND ${range.during(sql`sessions.created_at`)}) AS session_count
    FROM turns JOIN sessions ON sessions.id = turns.session_id WHERE ${range.sessions} AND ${range.during(sql`turns.created_at`)}`);
  return { ...sums, scope: args.scope, period: { since: args.since, until: args.until ?? sums.refreshedAt } };
}
