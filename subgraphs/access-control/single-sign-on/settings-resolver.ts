import { In } from "typeorm";
import {
  ApiError,
  Arg,
  automaticActor,
  ByCredential,
  Ctx,
  Field,
  FieldResolver,
  ID,
  Input,
  Mutation,
  ObjectType,
  OPTIONAL,
  Query,
  type RequestContext,
  Resolver,
  Root,
  Scoped,
  WorkspaceRole,
} from "../../../schema";
import { sql } from "../../../store";
import { recordAudit } from "../audit/record";
import { MemberInput } from "../members/change";
import { findMember, protectOwners } from "../members/guards";
import { write, Written } from "../receipts/write";
import { Team } from "../teams/team";
import { SettingsInput } from "../workspaces/change-settings";
import { loadWorkspace, Workspace } from "../workspaces/workspace";
import { removeProvider, SetIdentityProviderInput, setProvider } from "./change-provider";
import { Identity } from "./identify";
import { findProvider, GroupTeam, IdentityProvider, redirectUri } from "./provider";

@ObjectType("A workspace's single sign-on.")
class SsoSettings {
  @Field(() => String, "The address to register at the provider.")
  redirectUri!: string;

  @Field(() => IdentityProvider, "Null until it is set up.", OPTIONAL)
  provider!: IdentityProvider | null;
}

@ObjectType("Single sign-on after a change.")
class SsoPayload extends Written {
  @Field(() => SsoSettings, "The settings as they are now.")
  sso!: SsoSettings;
}

async function readSettings(ctx: RequestContext): Promise<SsoSettings> {
  const { id, slug } = await loadWorkspace(ctx);
  return { redirectUri: redirectUri(ctx.settings, slug), provider: await findProvider(ctx.store, id) };
}

@Resolver(() => IdentityProvider)
export class SsoSettingsResolver {
  @Query(() => SsoSettings, "The workspace's single sign-on, without its secret.")
  @Scoped("workspace:manage")
  @WorkspaceRole("admin", { id: "workspaceId" })
  sso(
    @Arg("workspaceId", () => ID, "If given, it must be the caller's own.", OPTIONAL) _id: string | undefined,
    @Ctx() ctx: RequestContext,
  ): Promise<SsoSettings> {
    return readSettings(ctx);
  }

  @FieldResolver(() => [GroupTeam], "The teams whose members follow a group. A deleted team drops out.")
  async groupTeams(
    @Root() { groupTeams }: IdentityProvider,
    @Ctx() { store }: RequestContext,
  ): Promise<GroupTeam[]> {
    const teams = await store.repository(Team).findBy({ id: In(groupTeams.map(({ teamId }) => teamId)) });
    return groupTeams.flatMap((pair) =>
      teams.filter(({ id }) => id === pair.teamId).map(({ name }) => ({ ...pair, teamName: name })),
    );
  }

  // Whoever chooses the provider can log in as anyone, so an admin may not.
  @Mutation(() => SsoPayload, "Sets up or changes single sign-on. Another issuer ends the last one's logins.")
  @Scoped("workspace:manage")
  @WorkspaceRole("owner", { id: "input.workspaceId" })
  async setSso(
    @Input(() => SetIdentityProviderInput) input: SetIdentityProviderInput,
    @Ctx() ctx: RequestContext,
  ): Promise<SsoPayload> {
    return { ...(await setProvider(ctx, input)), sso: await readSettings(ctx) };
  }

  @Mutation(() => Written, "Turns single sign-on off, and ends its logins. Members and teams stay.")
  @Scoped("workspace:manage")
  @WorkspaceRole("owner", { id: "input.workspaceId" })
  removeSso(@Input(() => SettingsInput) input: SettingsInput, @Ctx() ctx: RequestContext): Promise<Written> {
    return removeProvider(ctx, input);
  }

  @Mutation(
    () => Written,
    "Forgets a member's account at the provider, and ends its logins. The next account that has their verified " +
      "address becomes theirs. Only an owner does this for an owner.",
  )
  @Scoped("workspace:manage")
  @WorkspaceRole("admin")
  async unlinkIdentity(
    @Input(() => MemberInput) input: MemberInput,
    @Ctx() ctx: RequestContext,
  ): Promise<Written> {
    const { id: userId, email } = await findMember(ctx.store, ctx.caller, input.userId);
    const change = { operation: "unlink_identity", target: { userId }, input, detail: { email } } as const;
    return write(ctx, change, async (tx, receipt) => {
      protectOwners(ctx.caller, (await findMember(tx, ctx.caller, userId)).role);
      receipt.unchanged = !(await tx.repository(Identity).delete({ userId })).affected;
      tx.enqueue(sql`DELETE FROM logins WHERE user_id = ${userId} AND issuer IS NOT NULL`);
      return {};
    });
  }

  @Mutation(() => Boolean, "Internal: stops a workspace from requiring single sign-on. False if it did not.")
  @ByCredential("operator_token")
  allowPasswords(
    @Arg("workspace", () => String, "Its slug.") slug: string,
    @Ctx() { store }: RequestContext,
  ): Promise<boolean> {
    return store.transaction(async (tx) => {
      const workspace = await tx.repository(Workspace).findOneBy({ slug: slug.trim().toLowerCase() });
      if (!workspace) throw new ApiError("NOT_FOUND", `No workspace on this server has the slug ${slug}.`);
      const workspaceId = workspace.id;
      const { affected } = await tx
        .repository(IdentityProvider)
        .update({ workspaceId, required: true }, { required: false });
      const actor = automaticActor("operator", workspaceId);
      if (affected) recordAudit(tx, { workspaceId, action: "set_sso", actor, detail: { required: false } });
      return Boolean(affected);
    });
  }
}
