import { type Caller, forbidden, isWorkspaceAdmin, notFound, teamsOf } from "../../../schema";
import { sql, type Transaction, uuidOrNull } from "../../../store";

/**
 * The id of a team that the caller may make responsible for an agent. Deleting a team takes the workspace's
 * lock exclusively, so the team stays until the transaction ends.
 */
export async function chooseTeam(tx: Transaction, caller: Caller, teamId: string): Promise<string> {
  const asked = uuidOrNull(teamId);
  const { id, isAdmin, isOwnTeam } = await tx.one<{
    id: string | null;
    isAdmin: boolean;
    isOwnTeam: boolean;
  }>(sql`
    SELECT (SELECT id FROM teams WHERE id = ${asked} AND workspace_id = ${caller.workspaceId}) AS id,
      ${isWorkspaceAdmin(caller)} AS is_admin,
      EXISTS (${teamsOf(caller)} AND mine.team_id = ${asked}) AS is_own_team`);
  if (!isAdmin && !isOwnTeam) throw forbidden("team_not_allowed", "You can choose only a team of your own.");
  if (!id) throw notFound("team");
  return id;
}
