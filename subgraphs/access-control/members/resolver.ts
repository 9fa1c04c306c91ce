import {
  Args,
  connectionOf,
  contains,
  Ctx,
  Field,
  FieldResolver,
  Input,
  InputType,
  listLoader,
  Mutation,
  type Page,
  paginate,
  Query,
  type RequestContext,
  Resolver,
  Role,
  Root,
  Scoped,
  WorkspaceRole,
} from "../../../schema";
import { sql } from "../../../store";
import { ApiKey } from "../keys/key";
import { SearchArgs } from "../people/search-args";
import { User } from "../people/user";
import { loadIdentities } from "../single-sign-on/identify";
import { Team } from "../teams/team";
import { changeMember, MemberInput, MemberPayload } from "./change";
import { HookReport, loadHookReports } from "./hook-reports";

const UserConnection = connectionOf(User);

@InputType("A member and their new role.")
class SetMemberRoleInput extends MemberInput {
  @Field(() => Role, "Their new role.")
  role!: Role;
}

const loadTeamsOfUser = listLoader<Team & { userId: string }>(
  "userId",
  (ids) => sql`SELECT teams.*, user_id FROM team_members JOIN teams ON teams.id = team_id
    WHERE user_id = ANY(${ids}) ORDER BY lower(name)`,
);

const loadAgentKeys = listLoader<ApiKey>(
  "createdBy",
  (ids) => sql`SELECT * FROM api_keys WHERE created_by = ANY(${ids}) AND kind = 'agent' AND revoked_at IS NULL
    AND coalesce(expires_at > now(), true) ORDER BY created_at, id`,
);

@Resolver(() => User)
export class MemberResolver {
  @Query(() => UserConnection, "The workspace's members, disabled ones too, oldest first.")
  @Scoped("workspace:manage")
  @WorkspaceRole("admin")
  members(@Args(() => SearchArgs) args: SearchArgs, @Ctx() ctx: RequestContext): Promise<Page<User>> {
    const where = sql`workspace_id = ${ctx.caller.workspaceId} AND ${contains(args.q, "display_name", "email")}`;
    return paginate(ctx, args, { select: sql`*`, from: sql`users`, where, orderBy: ["created_at", "id"] });
  }

  @FieldResolver(() => [Team], "The teams that they are in, by name.")
  teams(@Root() user: User, @Ctx() ctx: RequestContext): Promise<Team[]> {
    return loadTeamsOfUser(ctx, user.id);
  }

  @FieldResolver(() => Boolean, "Whether an account at an identity provider is linked to them.")
  async hasIdentity(@Root() user: User, @Ctx() ctx: RequestContext): Promise<boolean> {
    return (await loadIdentities(ctx, user.id)).length > 0;
  }

  @FieldResolver(() => Boolean, "False for someone who joined by single sign-on, and has never set one.")
  hasPassword(@Root() user: User): boolean {
    return user.passwordHash !== null;
  }

  @FieldResolver(() => [ApiKey], "The working agent keys that they made, oldest first.")
  @Scoped("workspace:manage")
  @WorkspaceRole("admin")
  agentKeys(@Root() user: User, @Ctx() ctx: RequestContext): Promise<ApiKey[]> {
    return loadAgentKeys(ctx, user.id);
  }

  @FieldResolver(
    () => [HookReport],
    "The coding agents and versions that last reported for them, latest first.",
  )
  @Scoped("workspace:manage")
  @WorkspaceRole("admin")
  hookReports(@Root() user: User, @Ctx() ctx: RequestContext): Promise<HookReport[]> {
    return loadHookReports(ctx, user.id);
  }

  @Mutation(() => MemberPayload, "Changes another member's role. Only an owner makes or changes an owner.")
  @Scoped("workspace:manage")
  @WorkspaceRole("admin")
  setMemberRole(
    @Input(() => SetMemberRoleInput) input: SetMemberRoleInput,
    @Ctx() ctx: RequestContext,
  ): Promise<MemberPayload> {
    return changeMember(ctx, "set_member_role", input, { role: input.role });
  }

  @Mutation(
    () => MemberPayload,
    "Shuts another member out, and revokes their logins, personal keys and open invites. The agent keys " +
      "that they made lose SESSIONS_APPROVE, their open requests are withdrawn, and their hosted turns stop.",
  )
  @Scoped("workspace:manage")
  @WorkspaceRole("admin")
  disableMember(
    @Input(() => MemberInput) input: MemberInput,
    @Ctx() ctx: RequestContext,
  ): Promise<MemberPayload> {
    return changeMember(ctx, "disable_member", input, { disabled: true });
  }

  @Mutation(() => MemberPayload, "Lets a disabled member log in again. What was revoked stays so.")
  @Scoped("workspace:manage")
  @WorkspaceRole("admin")
  enableMember(
    @Input(() => MemberInput) input: MemberInput,
    @Ctx() ctx: RequestContext,
  ): Promise<MemberPayload> {
    return changeMember(ctx, "enable_member", input, { disabled: false });
  }
}
