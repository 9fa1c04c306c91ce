// Who is assigned to administer an agent. The agents subgraph guards and serves these.
import {
  type Caller,
  DateTime,
  Field,
  ID,
  invalid,
  listLoader,
  notFound,
  ObjectType,
  type RequestContext,
} from "../../../schema";
import { sql, type Transaction, uuidOrNull } from "../../../store";

@ObjectType("An assignment to administer an agent.")
class Assignment {
  agentId!: string;

  @Field(() => ID, "Who made the assignment.")
  createdBy!: string;

  @Field(() => DateTime, "When they did.")
  createdAt!: Date;
}

@ObjectType("A person who is assigned to administer an agent.")
class AdministratorUser extends Assignment {
  @Field(() => ID, "Their id.")
  userId!: string;

  @Field(() => String, "Their email address.")
  email!: string;

  @Field(() => String, "Their name.")
  displayName!: string;
}

@ObjectType("A team whose members all administer an agent.")
class AdministratorTeam extends Assignment {
  @Field(() => ID, "Its id.")
  teamId!: string;

  @Field(() => String, "Its name.")
  name!: string;
}

@ObjectType(
  "Those assigned to administer an agent. Its responsible team's leads, owners and admins do so too.",
)
export class Administrators {
  @Field(
    () => [AdministratorUser],
    "The people, in the order of their assignment. Its creator starts as one.",
  )
  users!: AdministratorUser[];

  @Field(() => [AdministratorTeam], "The teams, in the order of their assignment.")
  teams!: AdministratorTeam[];
}

export type Assignee = { userId: string; teamId?: undefined } | { userId?: undefined; teamId: string };

const loadAssignments = listLoader<AdministratorUser & AdministratorTeam>(
  "agentId",
  (
    ids,
  ) => sql`SELECT assigned.*, users.email, users.display_name, teams.name FROM agent_administrators assigned
    LEFT JOIN users ON users.id = assigned.user_id LEFT JOIN teams ON teams.id = assigned.team_id
    WHERE assigned.agent_id = ANY(${ids}) ORDER BY assigned.created_at, assigned.id`,
);

export async function loadAdministrators(ctx: RequestContext, agentId: string): Promise<Administrators> {
  const assignments = await loadAssignments(ctx, agentId);
  return {
    users: assignments.filter(({ userId }) => userId),
    teams: assignments.filter(({ teamId }) => teamId),
  };
}

async function findAssignee(
  tx: Transaction,
  { workspaceId }: Caller,
  { userId, teamId }: Assignee,
): Promise<{ disabledAt?: Date | null }> {
  const found = await tx.first<{ disabledAt?: Date | null }>(
    teamId === undefined
      ? sql`SELECT disabled_at FROM users WHERE id = ${uuidOrNull(userId)} AND workspace_id = ${workspaceId}`
      : sql`SELECT FROM teams WHERE id = ${uuidOrNull(teamId)} AND workspace_id = ${workspaceId}`,
  );
  if (!found) throw notFound(teamId === undefined ? "person" : "team");
  return found;
}

/** Gives false if they were assigned already. */
export async function addAdministrator(
  tx: Transaction,
  caller: Caller,
  agentId: string,
  assignee: Assignee,
): Promise<boolean> {
  const { disabledAt } = await findAssignee(tx, caller, assignee);
  if (disabledAt) throw invalid({ path: "userId", message: "is a disabled member" });
  const added =
    await tx.first(sql`INSERT INTO agent_administrators (workspace_id, agent_id, user_id, team_id, created_by)
    VALUES (${caller.workspaceId}, ${agentId}, ${assignee.userId ?? null}, ${assignee.teamId ?? null}, ${caller.userId})
    ON CONFLICT DO NOTHING RETURNING id`);
  return added !== undefined;
}

/** Gives false if they were not assigned. */
export async function removeAdministrator(
  tx: Transaction,
  caller: Caller,
  agentId: string,
  assignee: Assignee,
): Promise<boolean> {
  await findAssignee(tx, caller, assignee);
  const { userId = null, teamId = null } = assignee;
  const removed = await tx.first(sql`DELETE FROM agent_administrators
    WHERE agent_id = ${agentId} AND (user_id = ${userId} OR team_id = ${teamId}) RETURNING id`);
  return removed !== undefined;
}
