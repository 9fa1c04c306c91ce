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
import { SearchArgs } from "../people/search-args";
import { User } from "../people/user";
import { Team } from "../teams/team";
import { changeMember, MemberInput, MemberPayload } from "./change";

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
    "Shuts another member out, and revokes their logins, personal keys and open invites.",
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
