import { Field, ID, Int, ObjectType, type RequestContext, seesSession } from "../../../schema";
import { sql, type Sql } from "../../../store";
import { wasApproved } from "../calls/expressions";

const DEFAULT_DAYS = 30;
export const SINCE = `From this time on: by default, the last ${DEFAULT_DAYS} days.`;
export const WATCHED_EXAMPLES = 50;

export function orDefault(since: Date | null | undefined): Date {
  return since ?? new Date(Date.now() - DEFAULT_DAYS * 86_400_000);
}

@ObjectType("What one rule has done to recorded calls, in every session.")
export class RuleCount {
  @Field(() => ID, "The rule's id.") rule!: string;
  @Field(() => Int, "How many calls it allowed that would have asked.") allowed!: number;
  @Field(() => Int, "How many it asked about.") asked!: number;
  @Field(() => Int, "How many of those were approved.") approved!: number;
  @Field(() => Int, "How many it denied.") denied!: number;
  @Field(() => Int, "How many it would have changed, while it was watched.") watched!: number;
}

@ObjectType("A call that a watched rule would have changed.")
export class WatchedCall {
  @Field(() => ID, "The call's id.") callId!: string;
  @Field(() => ID, "Its session.") sessionId!: string;
  @Field(() => String, "The tool.") tool!: string;
  @Field(() => String, "Its summary.") summary!: string;
}

export function countByRule({ store, caller }: RequestContext, since: Date): Promise<RuleCount[]> {
  const count = (condition: Sql): Sql => sql`(count(*) FILTER (WHERE NOT met.watched AND ${condition}))::int`;
  return store.rows(sql`
    SELECT met.rule, ${count(sql`verdict = 'allow'`)} AS allowed, ${count(sql`verdict = 'ask'`)} AS asked,
      ${count(wasApproved)} AS approved,
      ${count(sql`verdict = 'deny'`)} AS denied, (count(*) FILTER (WHERE met.watched))::int AS watched
    FROM calls, LATERAL (SELECT unnest(team_rule_ids), false UNION ALL SELECT unnest(watched_rule_ids), true) met (rule, watched)
    WHERE workspace_id = ${caller.workspaceId} AND created_at >= ${since}
      AND (team_rule_ids IS NOT NULL OR watched_rule_ids IS NOT NULL)
    GROUP BY met.rule ORDER BY met.rule`);
}

export function findWatchedCalls(
  { store, caller }: RequestContext,
  rule: string,
  since: Date,
): Promise<WatchedCall[]> {
  return store.rows(sql`
    SELECT calls.id AS call_id, session_id, tool, summary FROM calls JOIN sessions ON sessions.id = session_id
    WHERE calls.workspace_id = ${caller.workspaceId} AND calls.created_at >= ${since}
      AND ${rule} = ANY(watched_rule_ids) AND ${seesSession(caller)}
    ORDER BY calls.created_at DESC LIMIT ${WATCHED_EXAMPLES}`);
}
