import {
  Arg,
  Args,
  connectionOf,
  contains,
  Ctx,
  FieldResolver,
  ID,
  Int,
  OPTIONAL,
  type Page,
  paginate,
  Query,
  type RequestContext,
  Resolver,
  Root,
  Scoped,
  TeamAccess,
  teamsOf,
  WorkspaceRole,
} from "../../../schema";
import { sql, type Sql } from "../../../store";
import { SearchArgs } from "../people/search-args";
import { loadTeamMembers, TeamMember, TeamRole } from "./member";
import { loadTeam, Team } from "./team";

const TeamConnection = connectionOf(Team);

function pageOfTeams(ctx: RequestContext, args: SearchArgs, which: Sql): Promise<Page<Team>> {
  const where = sql`${which} AND ${contains(args.q, "name")}`;
  return paginate(ctx, args, { select: sql`*`, from: sql`teams`, where, orderBy: ["created_at", "id"] });
}

@Resolver(() => Team)
export class TeamResolver {
  @Query(() => TeamConnection, "Every team, oldest first, so the holding team comes first.")
  @Scoped("workspace:manage")
  @WorkspaceRole("admin")
  teams(@Args(() => SearchArgs) args: SearchArgs, @Ctx() ctx: RequestContext): Promise<Page<Team>> {
    return pageOfTeams(ctx, args, sql`workspace_id = ${ctx.caller.workspaceId}`);
  }

  @Query(() => TeamConnection, "The teams that the caller is in, oldest first.")
  @Scoped("workspace:manage")
  myTeams(@Args(() => SearchArgs) args: SearchArgs, @Ctx() ctx: RequestContext): Promise<Page<Team>> {
    return pageOfTeams(ctx, args, sql`id IN (${teamsOf(ctx.caller)})`);
  }

  @Query(() => Team, "One team.", OPTIONAL)
  @Scoped("workspace:manage")
  @TeamAccess({ inside: true, id: "id" })
  team(@Arg("id", () => ID, "Its id.") id: string, @Ctx() ctx: RequestContext): Promise<Team | null> {
    return loadTeam(ctx, id);
  }

  @FieldResolver(() => [TeamMember], "Its members, in the order in which they were added.")
  @Scoped("workspace:manage")
  @TeamAccess({ inside: true })
  members(@Root() team: Team, @Ctx() ctx: RequestContext): Promise<TeamMember[]> {
    return loadTeamMembers(ctx, team.id);
  }

  @FieldResolver(() => Int, "How many members it has.")
  @Scoped("workspace:manage")
  @TeamAccess({ inside: true })
  async memberCount(@Root() team: Team, @Ctx() ctx: RequestContext): Promise<number> {
    return (await loadTeamMembers(ctx, team.id)).length;
  }

  @FieldResolver(() => TeamRole, "The caller's role in it. Null if they are not in it.", OPTIONAL)
  async myRole(@Root() team: Team, @Ctx() ctx: RequestContext): Promise<TeamRole | null> {
    return (
      (await loadTeamMembers(ctx, team.id)).find(({ userId }) => userId === ctx.caller.userId)?.role ?? null
    );
  }
}
