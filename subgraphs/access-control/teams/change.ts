import { Field, ID, InputType, notFound, ObjectType, ApiError, type RequestContext } from "../../../schema";
import { type Queryable, sql, type Transaction } from "../../../store";
import { MutationInput, write, Written } from "../receipts/write";
import { Team } from "./team";
import type { AuditAction } from "../audit/actions";

@InputType("What every change to a team carries.")
export class TeamChangeInput extends MutationInput {
  @Field(() => ID, "The team's id.")
  teamId!: string;
}

@ObjectType("A team after a change.")
export class TeamPayload extends Written {
  @Field(() => Team, "The team as it is now.")
  team!: Team;
}

export async function findTeam(db: Queryable, id: string): Promise<Team> {
  const team = await db.repository(Team).findOneBy({ id });
  if (!team) throw notFound("team");
  return team;
}

/**
 * `work` returns what the audit log says of the change, or null when there was nothing to change. It
 * runs alone in the workspace, so that what it has read (a free name, a membership) still holds.
 */
export async function changeTeam(
  ctx: RequestContext,
  operation: AuditAction,
  input: TeamChangeInput,
  work: (tx: Transaction, team: Team) => Promise<object | null>,
): Promise<TeamPayload> {
  const id = input.teamId.toLowerCase();
  const change = { operation, target: { kind: "team", id }, input, detail: {} };
  const { receiptId } = await write(ctx, change, async (tx, receipt) => {
    const team = await findTeam(tx, id);
    const detail = await work(tx, team);
    receipt.unchanged = !detail;
    receipt.detail = { name: team.name, ...detail };
    if (detail) await tx.repository(Team).increment({ id }, "revision", 1);
    return { teamId: id };
  });
  return { receiptId, team: await findTeam(ctx.store, id) };
}

/** A rule whose team is gone could never be approved. */
export async function assertNotInRules(
  tx: Transaction,
  team: Team,
  done: "renamed" | "deleted",
): Promise<void> {
  const { ids } = await tx.one<{ ids: string[] }>(sql`
    SELECT ARRAY(SELECT DISTINCT unnest(rule_ids) FROM rule_teams WHERE workspace_id = ${team.workspaceId} AND team_id = ${team.id} ORDER BY 1) AS ids`);
  if (ids.length === 0) return;
  const message = `${team.name} cannot be ${done} while the rules name it, in ${ids.slice(0, 10).join(", ")}. Change them first.`;
  throw new ApiError("TEAM_NAMED_BY_RULES", message, { rule_ids: ids });
}

/**
 * Deletes a team with its memberships and its places as an administrator, and returns it. The caller holds
 * the workspace's lock exclusively, and has made sure that the team is responsible for no agent.
 */
export async function deleteTeam(tx: Transaction, teamId: string): Promise<Team> {
  const team = await findTeam(tx, teamId);
  if (team.holding) throw new ApiError("BAD_REQUEST", "The holding team cannot be deleted.");
  await assertNotInRules(tx, team, "deleted");
  await tx.repository(Team).delete(team.id);
  return team;
}
