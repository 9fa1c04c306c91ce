import {
  Check,
  Ctx,
  Field,
  Input,
  InputType,
  line,
  Mutation,
  ApiError,
  type RequestContext,
  Resolver,
  Scoped,
  TeamAccess,
  WorkspaceRole,
} from "../../../schema";
import { sql } from "../../../store";
import { MutationInput, write } from "../receipts/write";
import { assertNotInRules, changeTeam, findTeam, TeamChangeInput, TeamPayload } from "./change";
import { Team } from "./team";

const teamName = line(100);
const NAME_RULE = "1 to 100 characters, and no other team's in any letter case";

@InputType("A new team.")
class CreateTeamInput extends MutationInput {
  @Field(() => String, `Its name: ${NAME_RULE}.`)
  @Check(teamName)
  name!: string;
}

@InputType("A team and its new name.")
class RenameTeamInput extends TeamChangeInput {
  @Field(() => String, `Its new name: ${NAME_RULE}.`)
  @Check(teamName)
  name!: string;
}

const nameTaken = (name: string): ApiError =>
  new ApiError("ALREADY_EXISTS", `A team is named ${name} already.`);

@Resolver()
export class TeamNameResolver {
  @Mutation(() => TeamPayload, "Makes a team, with no members.")
  @Scoped("workspace:manage")
  @WorkspaceRole("admin")
  async createTeam(
    @Input(() => CreateTeamInput) input: CreateTeamInput,
    @Ctx() ctx: RequestContext,
  ): Promise<TeamPayload> {
    const { workspaceId, userId } = ctx.caller;
    const { name } = input;
    const { teamId, receiptId } = await write(
      ctx,
      { operation: "create_team", input, detail: { name } },
      async (tx, receipt) => {
        const team = await tx.first<Team>(sql`
        INSERT INTO teams (workspace_id, name, created_by) VALUES (${workspaceId}, ${name}, ${userId})
        ON CONFLICT DO NOTHING RETURNING *`);
        if (!team) throw nameTaken(name);
        receipt.target = { kind: "team", id: team.id };
        return { teamId: team.id };
      },
    );
    return { receiptId, team: await findTeam(ctx.store, teamId) };
  }

  @Mutation(() => TeamPayload, "Renames a team.")
  @Scoped("workspace:manage")
  @WorkspaceRole("admin")
  @TeamAccess({ id: "input.teamId" })
  renameTeam(
    @Input(() => RenameTeamInput) input: RenameTeamInput,
    @Ctx() ctx: RequestContext,
  ): Promise<TeamPayload> {
    const { name } = input;
    return changeTeam(ctx, "rename_team", input, async (tx, team) => {
      if (name === team.name) return null;
      const namesake = await tx.first(sql`SELECT FROM teams
        WHERE workspace_id = ${team.workspaceId} AND lower(name) = lower(${name}) AND NOT holding AND id <> ${team.id}`);
      if (namesake) throw nameTaken(name);
      if (name.toLowerCase() !== team.name.toLowerCase()) await assertNotInRules(tx, team, "renamed");
      await tx.repository(Team).update(team.id, { name });
      return { name, previousName: team.name };
    });
  }
}
