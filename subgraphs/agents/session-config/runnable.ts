import { ApiError } from "../../../schema";
import { sql, type Sql, type Transaction } from "../../../store";
import { profileBlocked } from "../profiles/catalog";

export function agentArchived(): ApiError {
  return new ApiError("AGENT_NOT_RUNNABLE", "The agent is archived.", { reason_code: "agent_inactive" });
}

/** Why a row of `sessions` can do no more work: `agent_archived`, `profile_blocked`, or null. */
export function whyUnrunnable(session: Sql): Sql {
  return sql`CASE
    WHEN EXISTS (SELECT FROM agents WHERE id = ${session}.agent_id AND status = 'archived') THEN 'agent_archived'
    WHEN EXISTS (SELECT FROM profile_states WHERE workspace_id = ${session}.workspace_id AND blocked
      AND profile_id IN (${session}.profile_id, ${session}.base_profile_id)) THEN 'profile_blocked'
  END`;
}

/** Refuses a message to a session whose profile has been blocked, or whose agent has been archived. */
export async function assertRunnable(tx: Transaction, session: { id: string }): Promise<void> {
  const { why } = await tx.one<{ why: "agent_archived" | "profile_blocked" | null }>(
    sql`SELECT ${whyUnrunnable(sql`sessions`)} AS why FROM sessions WHERE id = ${session.id}`,
  );
  if (why === "agent_archived") throw agentArchived();
  if (why === "profile_blocked") throw profileBlocked();
}
