// Recorded calls with all that team rules see of them. They come oldest first, since limits look back.
import type { RequestContext } from "../../../schema";
import { sql } from "../../../store";
import type { Session } from "../../sessions";
import type { Call } from "../calls/call";
import { personFacts, type RuleFacts, type SessionFacts } from "../team-rules/rule-facts";
import { callsInBatches } from "./batches";
import type { RecordedCall } from "./recorded";

/** Bounds a replay's time, and the memory of its limits. */
export const MAX_REPLAYED = 100_000;

export interface PastCall
  extends
    Pick<RecordedCall, "id" | "sessionId" | "tool" | "summary" | "effects" | "rules" | "verdict" | "seen">,
    Pick<Call, "input" | "ruleFacts" | "redaction" | "state" | "createdAt" | "decidedAt" | "startedAt"> {
  session: SessionFacts & Pick<Session, "agentId" | "releaseId" | "createdByKeyId"> & { agentSlug: string };
  /** Only for a call that has no `ruleFacts`: its session's creator, as they are today. */
  creator: RuleFacts["person"] | null;
}

/** The time asked for, or a later one if too many calls follow it. */
export async function startOfHistory({ store, caller }: RequestContext, since: Date): Promise<Date> {
  const [beyond] = await store.rows<{ at: Date }>(sql`
    SELECT created_at + interval '1 millisecond' AS at FROM calls
    WHERE workspace_id = ${caller.workspaceId} AND created_at >= ${since}
    ORDER BY created_at DESC OFFSET ${MAX_REPLAYED} LIMIT 1`);
  return beyond?.at ?? since;
}

export async function* history(ctx: RequestContext, since: Date): AsyncGenerator<PastCall> {
  const batches = callsInBatches<PastCall>(ctx, {
    columns: sql`session_id, tool, summary, input, effects, rules, verdict, rule_facts, redaction, calls.state,
      calls.created_at, decided_at, calls.started_at,
      json_build_object('id', sessions.id, 'kind', sessions.kind, 'profileId', sessions.profile_id,
        'startedTools', started_tools, 'agentId', sessions.agent_id, 'releaseId', sessions.release_id,
        'createdByKeyId', sessions.created_by_key_id,
        'agentSlug', coalesce((SELECT slug FROM agents WHERE id = sessions.agent_id), '')) AS session,
      (SELECT ${personFacts} FROM users WHERE rule_facts IS NULL AND users.id = sessions.created_by_user_id) AS creator`,
    where: sql`calls.created_at >= ${since}`,
    bytes: sql`pg_column_size(effects) + pg_column_size(input)`,
    oldestFirst: true,
  });
  for await (const batch of batches) yield* batch;
}
