import { ApiError } from "../../../schema";
import { sql, type Transaction } from "../../../store";
import { profileBlocked } from "../profiles/catalog";

export function agentArchived(): ApiError {
  return new ApiError("AGENT_NOT_RUNNABLE", "The agent is archived.", { reason_code: "agent_inactive" });
}

/** Refuses a message to a session whose profile has been blocked, or whose agent has been archived. */
export async function assertRunnable(
  tx: Transaction,
  session: { workspaceId: string; agentId: string | null; profileId: string; baseProfileId: string | null },
): Promise<void> {
  const { blocked, archived } = await tx.one<{ blocked: boolean; archived: boolean }>(sql`SELECT
    EXISTS (SELECT FROM profile_states WHERE workspace_id = ${session.workspaceId} AND blocked
      AND profile_id IN (${session.profileId}, ${session.baseProfileId})) AS blocked,
    EXISTS (SELECT FROM agents WHERE id = ${session.agentId} AND status = 'archived') AS archived`);
  if (archived) throw agentArchived();
  if (blocked) throw profileBlocked(session.profileId);
}
