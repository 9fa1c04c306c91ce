import { z } from "zod";
import {
  ApiError,
  Arg,
  ByCredential,
  Check,
  Ctx,
  Field,
  Input,
  InputType,
  line,
  Mutation,
  Public,
  Query,
  type RequestContext,
  Resolver,
  slug,
} from "../../../schema";
import { sql } from "../../../store";
import { recordAudit } from "../audit/record";
import { actorOfUser, insertUser, Joined } from "../people/join";
import { hashPassword, newPassword } from "../passwords/hash";
import { displayName, emailAddress } from "../people/user";
import { Team } from "../teams/team";
import { checkSetupToken, createSetupLink, needsFirstOwner, spendSetupToken } from "./setup";
import { Workspace } from "./workspace";

@InputType("A new workspace and its owner.")
class BootstrapInput {
  @Field(() => String, "The token of a set-up link, or the server's BOOTSTRAP_TOKEN. It works once.")
  @Check(z.string().trim().min(32).max(256))
  bootstrapToken!: string;

  @Field(() => String, "The owner's email address.")
  @Check(emailAddress)
  email!: string;

  @Field(() => String, "The owner's password: 12 characters or more.")
  @Check(newPassword)
  password!: string;

  @Field(() => String, "The owner's name.")
  @Check(displayName)
  displayName!: string;

  @Field(() => String, "The workspace's name.")
  @Check(line(100))
  workspaceName!: string;

  @Field(() => String, "The workspace's short name: lower-case letters, digits and hyphens.")
  @Check(slug)
  workspaceSlug!: string;
}

@Resolver()
export class SetupResolver {
  @Query(() => Boolean, "Whether the server is still waiting for its first owner.")
  @Public()
  needsSetup(@Ctx() ctx: RequestContext): Promise<boolean> {
    return needsFirstOwner(ctx.services);
  }

  @Query(
    () => Boolean,
    "True if a set-up token can still be used. Otherwise it is refused, as `bootstrap` would.",
  )
  @Public()
  async setupTokenWorks(
    @Arg("token", () => String, "The token.") token: string,
    @Ctx() ctx: RequestContext,
  ): Promise<boolean> {
    await checkSetupToken(ctx.store, ctx.services, token.trim());
    return true;
  }

  @Mutation(() => String, "Internal: makes a link that sets up one more workspace. It lasts 7 days.")
  @ByCredential("operator_token")
  createSetupLink(@Ctx() ctx: RequestContext): Promise<string> {
    return createSetupLink(ctx.services, false);
  }

  @Mutation(() => Joined, "Makes a workspace and its owner, who then logs in.")
  @Public()
  async bootstrap(
    @Input(() => BootstrapInput) input: BootstrapInput,
    @Ctx() ctx: RequestContext,
  ): Promise<Joined> {
    // Checked once before hashing, so that a stranger cannot make the server do that work.
    await checkSetupToken(ctx.store, ctx.services, input.bootstrapToken);
    const passwordHash = await hashPassword(input.password, ctx.settings);
    return ctx.store.transaction(async (tx) => {
      await spendSetupToken(tx, ctx.services, input.bootstrapToken);
      const workspace = await tx.first<Workspace>(sql`
        INSERT INTO workspaces (slug, name) VALUES (${input.workspaceSlug}, ${input.workspaceName})
        ON CONFLICT (slug) DO NOTHING RETURNING *`);
      if (!workspace)
        throw new ApiError(
          "ALREADY_EXISTS",
          `A workspace has the short name ${input.workspaceSlug} already.`,
        );
      const workspaceId = workspace.id;
      const owner = await insertUser(tx, { ...input, workspaceId, passwordHash, role: "owner" });
      await tx.repository(Team).insert({ workspaceId, name: "Unassigned", holding: true });
      const detail = { slug: workspace.slug, email: owner.email };
      recordAudit(tx, { workspaceId, action: "create_workspace", actor: actorOfUser(owner), detail });
      return { userId: owner.id, workspace, role: owner.role };
    });
  }
}
