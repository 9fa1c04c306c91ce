import {
  Ctx,
  Field,
  ID,
  Input,
  InputType,
  Mutation,
  notFound,
  ApiError,
  type RequestContext,
  Resolver,
  Scoped,
  TeamAccess,
  WorkspaceRole,
} from "../../../schema";
import { sql, type Transaction, uuidOrNull } from "../../../store";
import { assertEnabled, findMember } from "../members/guards";
import { changeTeam, TeamChangeInput, TeamPayload } from "./change";
import { TeamMember, TeamRole } from "./member";

@InputType("A team and a person.")
class TeamMemberInput extends TeamChangeInput {
  @Field(() => ID, "The person's id.")
  userId!: string;
}

@InputType("A member of a team, and their new role in it.")
class SetTeamMemberRoleInput extends TeamMemberInput {
  @Field(() => TeamRole, "Their new role.")
  role!: TeamRole;
}

async function findMembership(tx: Transaction, { teamId, userId }: TeamMemberInput): Promise<TeamMember> {
  const membership = await tx.first<TeamMember>(sql`
    SELECT team_members.*, email FROM team_members JOIN users ON users.id = user_id
    WHERE team_id = ${teamId} AND user_id = ${uuidOrNull(userId)}`);
  if (!membership) throw notFound("member of this team");
  return membership;
}

@Resolver()
export class TeamMemberResolver {
  @Mutation(
    () => TeamPayload,
    "Adds a person to a team, as a plain member. One who is in it keeps their role.",
  )
  @Scoped("workspace:manage")
  @WorkspaceRole("admin")
  @TeamAccess({ id: "input.teamId" })
  addTeamMember(
    @Input(() => TeamMemberInput) input: TeamMemberInput,
    @Ctx() ctx: RequestContext,
  ): Promise<TeamPayload> {
    return changeTeam(ctx, "add_team_member", input, async (tx, team) => {
      if (team.holding) throw new ApiError("BAD_REQUEST", "The holding team takes no members.");
      const person = await findMember(tx, ctx.caller, input.userId);
      assertEnabled(person);
      const added = await tx.first(sql`
        INSERT INTO team_members (workspace_id, team_id, user_id, added_by)
        VALUES (${team.workspaceId}, ${team.id}, ${person.id}, ${ctx.caller.userId}) ON CONFLICT DO NOTHING RETURNING user_id`);
      return added ? { userId: person.id, email: person.email } : null;
    });
  }

  @Mutation(() => TeamPayload, "Changes a person's role in a team.")
  @Scoped("workspace:manage")
  @WorkspaceRole("admin")
  @TeamAccess({ id: "input.teamId" })
  setTeamMemberRole(
    @Input(() => SetTeamMemberRoleInput) input: SetTeamMemberRoleInput,
    @Ctx() ctx: RequestContext,
  ): Promise<TeamPayload> {
    return changeTeam(ctx, "set_team_member_role", input, async (tx) => {
      const { teamId, userId, email, role } = await findMembership(tx, input);
      if (role === input.role) return null;
      await tx.repository(TeamMember).update({ teamId, userId }, { role: input.role });
      return { userId, email, role: input.role };
    });
  }

  @Mutation(() => TeamPayload, "Takes a person out of a team, and with it the access that it gave them.")
  @Scoped("workspace:manage")
  @WorkspaceRole("admin")
  @TeamAccess({ id: "input.teamId" })
  removeTeamMember(
    @Input(() => TeamMemberInput) input: TeamMemberInput,
    @Ctx() ctx: RequestContext,
  ): Promise<TeamPayload> {
    return changeTeam(ctx, "remove_team_member", input, async (tx) => {
      const { teamId, userId, email } = await findMembership(tx, input);
      await tx.repository(TeamMember).delete({ teamId, userId });
      return { userId, email };
    });
  }
}
