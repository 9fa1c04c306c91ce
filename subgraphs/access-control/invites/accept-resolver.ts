import {
  Arg,
  Check,
  Ctx,
  DateTime,
  Field,
  hashSecret,
  Input,
  InputType,
  Mutation,
  ObjectType,
  OPTIONAL,
  Public,
  Query,
  ApiError,
  type RequestContext,
  Resolver,
  Role,
} from "../../../schema";
import { type Queryable, sql } from "../../../store";
import { recordAudit } from "../audit/record";
import { beginLogin } from "../logins/begin";
import { hashPassword, newPassword } from "../passwords/hash";
import { actorOfUser, insertUser, Joined } from "../people/join";
import { displayName } from "../people/user";
import { findProvider } from "../single-sign-on/provider";
import { sharedWorkspaceLock } from "../workspaces/lock";
import { loadWorkspace } from "../workspaces/workspace";
import { Invite, selectInvites } from "./invite";

@ObjectType("An invite, as the person who holds its token sees it.")
class Invitation {
  @Field(() => String, "The name of the workspace that it is to.")
  workspaceName!: string;

  @Field(() => String, "The email address that they will log in with.")
  email!: string;

  @Field(() => Role, "The role that they get.")
  role!: Role;

  @Field(() => DateTime, "When it can no longer be accepted.")
  expiresAt!: Date;

  @Field(
    () => String,
    "The workspace's slug, if it requires single sign-on. Logging in there accepts the invite.",
    OPTIONAL,
  )
  ssoWorkspace!: string | null;
}

@InputType("An invite's token, and the account to make.")
class AcceptInviteInput {
  @Field(() => String, "The token, which follows # in the link.")
  token!: string;

  @Field(() => String, "Their password: 12 characters or more.")
  @Check(newPassword)
  password!: string;

  @Field(() => String, "Their name. By default, their email address up to the @.", OPTIONAL)
  @Check(displayName)
  displayName?: string | null;
}

/** Inside a transaction, it also keeps the invite pending until the commit. */
async function pendingInvite(db: Queryable, token: string): Promise<Invite> {
  const invite = await db.first<Invite>(
    sql`${selectInvites} WHERE token_hash = ${hashSecret(token.trim())} FOR UPDATE`,
  );
  if (invite?.status === "pending") return invite;
  throw invite?.status === "accepted"
    ? new ApiError("INVITE_USED", "This invite was accepted already. Log in instead.")
    : new ApiError("INVITE_EXPIRED", "This invite has expired or was withdrawn. Ask for a new one.");
}

@Resolver()
export class AcceptInviteResolver {
  @Query(() => Invitation, "What an invite offers. It is refused as accepting it would be.")
  @Public()
  async invitation(
    @Arg("token", () => String, "The invite's token.") token: string,
    @Ctx() ctx: RequestContext,
  ): Promise<Invitation> {
    const invite = await pendingInvite(ctx.store, token);
    const { id, name, slug } = await loadWorkspace(ctx, invite.workspaceId);
    const provider = await findProvider(ctx.store, id);
    return { ...invite, workspaceName: name, ssoWorkspace: provider?.required ? slug : null };
  }

  @Mutation(
    () => Joined,
    "Joins the workspace and sets the login cookie. Else INVITE_USED or INVITE_EXPIRED.",
  )
  @Public({ setsCookie: true })
  async acceptInvite(
    @Input(() => AcceptInviteInput) input: AcceptInviteInput,
    @Ctx() ctx: RequestContext,
  ): Promise<Joined> {
    // Checked once before hashing, so that a stranger cannot make the server do that work.
    const { workspaceId } = await pendingInvite(ctx.store, input.token);
    const passwordHash = await hashPassword(input.password, ctx.settings);
    const user = await ctx.store.transaction(async (tx) => {
      tx.enqueue(sharedWorkspaceLock(workspaceId));
      const { id, email, role } = await pendingInvite(tx, input.token);
      await tx.repository(Invite).update(id, { acceptedAt: () => "now()" });
      const name = input.displayName ?? email.slice(0, email.indexOf("@"));
      const joined = await insertUser(tx, { workspaceId, email, role, passwordHash, displayName: name });
      const detail = { inviteId: id, email, role };
      recordAudit(tx, { workspaceId, action: "accept_invite", actor: actorOfUser(joined), detail });
      await beginLogin(tx, ctx, joined);
      return joined;
    });
    return { userId: user.id, role: user.role, workspace: await loadWorkspace(ctx, workspaceId) };
  }
}
