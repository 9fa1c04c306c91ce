import { Not } from "typeorm";
import {
  ByCredential,
  Check,
  Ctx,
  Field,
  ID,
  Input,
  InputType,
  Mutation,
  ObjectType,
  OPTIONAL,
  PrincipalKind,
  Query,
  type RequestContext,
  Resolver,
  Role,
  Scope,
  Scoped,
  type ValueOf,
} from "../../../schema";
import { MutationInput, write, Written } from "../receipts/write";
import { loadWorkspace, Workspace } from "../workspaces/workspace";
import { displayName, loadUser, User } from "./user";

const MEMBER_ACTIONS = ["agent.create", "api_key.create", "session.create"];
const ADMIN_ACTIONS = [
  ...MEMBER_ACTIONS,
  "audit.read",
  "member.manage",
  "profile.manage",
  "team.manage",
  "workspace.manage",
];
const ACTIONS: Record<Role, string[]> = {
  member: MEMBER_ACTIONS,
  admin: ADMIN_ACTIONS,
  owner: [...ADMIN_ACTIONS, "installation.manage"],
};

@ObjectType("Who is asking.")
class Me {
  @Field(() => PrincipalKind, "A login or a key.")
  kind!: ValueOf<typeof PrincipalKind>;

  @Field(() => ID, "The id of the person who is logged in, or of the key.")
  id!: string;

  @Field(() => ID, "Whom it acts for: a person or, for an agent key, the agent.")
  ownerId!: string | null;

  @Field(() => ID, "The workspace's id.")
  workspaceId!: string;

  @Field(() => Role, "The person's role. Null for an agent key.", OPTIONAL)
  role!: Role | null;

  @Field(() => [Scope], "The credential's scopes.")
  scopes!: Scope[];

  @Field(() => [String], "The actions that a page may offer, such as `team.manage`. Empty for a key.")
  permissions!: string[];

  @Field(() => User, "The person who is logged in. Null for a key.", OPTIONAL)
  user!: User | null;

  @Field(() => Workspace, "The workspace.")
  workspace!: Workspace;
}

@InputType("One's new name.")
class SetDisplayNameInput extends MutationInput {
  @Field(() => String, "The name, of up to 100 characters.")
  @Check(displayName)
  displayName!: string;
}

@Resolver()
export class MeResolver {
  @Query(() => Me, "Who is asking.")
  @Scoped()
  async me(@Ctx() ctx: RequestContext): Promise<Me> {
    const { kind, principalId, userId, agentId, workspaceId, role, scopes } = ctx.caller;
    const user = kind === "login" ? await loadUser(ctx, principalId) : null;
    return {
      kind: user ? "user" : "api_key",
      id: principalId,
      ownerId: userId ?? agentId,
      workspaceId,
      role,
      scopes,
      permissions: user ? ACTIONS[user.role] : [],
      user,
      workspace: await loadWorkspace(ctx),
    };
  }

  @Mutation(() => Written, "Changes one's own name.")
  @ByCredential("login")
  setDisplayName(
    @Input(() => SetDisplayNameInput) input: SetDisplayNameInput,
    @Ctx() ctx: RequestContext,
  ): Promise<Written> {
    const userId = ctx.caller.principalId;
    const { displayName } = input;
    const change = {
      operation: "set_display_name",
      target: { userId },
      input,
      detail: { displayName },
    } as const;
    return write(ctx, change, async (tx, receipt) => {
      const { affected } = await tx
        .repository(User)
        .update({ id: userId, displayName: Not(displayName) }, { displayName });
      receipt.unchanged = !affected;
      return {};
    });
  }
}
