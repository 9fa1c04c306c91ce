import { randomUUID } from "node:crypto";
import {
  ApiError,
  Arg,
  type Caller,
  Check,
  Ctx,
  Field,
  FieldResolver,
  ID,
  Input,
  InputType,
  Mutation,
  newSecret,
  notFound,
  ObjectType,
  OPTIONAL,
  personId,
  Query,
  type RequestContext,
  Resolver,
  Role,
  Root,
  Scoped,
  WorkspaceRole,
} from "../../../schema";
import { type Queryable, sql, uuidOrNull } from "../../../store";
import { protectOwners } from "../members/guards";
import { emailTaken } from "../people/join";
import { linkTo } from "../people/links";
import { emailAddress, loadUser, Person, User } from "../people/user";
import { MutationInput, write, Written } from "../receipts/write";
import { Invite, InviteStatus, inviteStatus, selectInvites } from "./invite";
import { revokeInvites } from "./revoke";

@InputType("Whom to invite, and as what.")
class CreateInviteInput extends MutationInput {
  @Field(() => String, "Their email address, in any letter case.")
  @Check(emailAddress)
  email!: string;

  @Field(() => Role, "The role that they get. Only an owner invites an owner.")
  role!: Role;
}

@InputType("An invite to revoke.")
class RevokeInviteInput extends MutationInput {
  @Field(() => ID, "Its id.")
  inviteId!: string;
}

@ObjectType("An invite after a change.")
class InvitePayload extends Written {
  @Field(() => Invite, "The invite.")
  invite!: Invite;
}

@ObjectType("An invite that has just been made. The server sends no email: pass the link on.")
class CreateInvitePayload extends InvitePayload {
  @Field(() => String, "Its token. It is shown this once, and is null on a replay.", OPTIONAL)
  token!: string | null;

  @Field(() => String, "The console's page that accepts it. Null on a replay.", OPTIONAL)
  link!: string | null;
}

async function findInvite(db: Queryable, { workspaceId }: Caller, id: string): Promise<Invite> {
  const invite = await db.first<Invite>(
    sql`${selectInvites} WHERE id = ${uuidOrNull(id)} AND workspace_id = ${workspaceId}`,
  );
  if (!invite) throw notFound("invite");
  return invite;
}

@Resolver(() => Invite)
export class InviteResolver {
  @Query(() => [Invite], "The workspace's invites, oldest first.")
  @Scoped("workspace:manage")
  @WorkspaceRole("admin")
  invites(
    @Arg("status", () => InviteStatus, "Only those with this status.", OPTIONAL)
    status: InviteStatus | null | undefined,
    @Ctx() ctx: RequestContext,
  ): Promise<Invite[]> {
    return ctx.store.rows(sql`${selectInvites} WHERE workspace_id = ${ctx.caller.workspaceId}
      AND ${status ? sql`${inviteStatus} = ${status}` : sql`true`} ORDER BY created_at, id`);
  }

  @FieldResolver(() => Person, "Who made it.")
  createdByUser(@Root() invite: Invite, @Ctx() ctx: RequestContext): Promise<Person | null> {
    return loadUser(ctx, invite.createdBy);
  }

  @Mutation(
    () => CreateInvitePayload,
    "Invites a person, for 7 days. It replaces any pending invite of theirs.",
  )
  @Scoped("workspace:manage")
  @WorkspaceRole("admin")
  async createInvite(
    @Input(() => CreateInviteInput) input: CreateInviteInput,
    @Ctx() ctx: RequestContext,
  ): Promise<CreateInvitePayload> {
    const { workspaceId } = ctx.caller;
    const { email, role } = input;
    protectOwners(ctx.caller, role);
    const id = randomUUID();
    const { secret, hash } = newSecret("other");
    // Exclusive, so that of two invites for one address the later replaces the earlier.
    const change = { operation: "create_invite", input, detail: { email, role } } as const;
    const { inviteId, receiptId } = await write(ctx, change, async (tx, receipt) => {
      if (await tx.repository(User).existsBy({ email })) throw emailTaken();
      revokeInvites(tx, sql`workspace_id = ${workspaceId} AND email = ${email}`);
      await tx.repository(Invite).insert({
        id,
        workspaceId,
        email,
        role,
        tokenHash: hash,
        createdBy: personId(ctx.caller),
        expiresAt: () => "now() + interval '7 days'",
      });
      receipt.target = { kind: "invite", id };
      return { inviteId: id };
    });
    const token = inviteId === id ? secret : null;
    const invite = await findInvite(ctx.store, ctx.caller, inviteId);
    return { receiptId, invite, token, link: token && linkTo(ctx.settings, "invite", token) };
  }

  @Mutation(() => InvitePayload, "Withdraws an invite. One that was accepted is INVITE_USED.")
  @Scoped("workspace:manage")
  @WorkspaceRole("admin")
  async revokeInvite(
    @Input(() => RevokeInviteInput) input: RevokeInviteInput,
    @Ctx() ctx: RequestContext,
  ): Promise<InvitePayload> {
    const { id, email } = await findInvite(ctx.store, ctx.caller, input.inviteId);
    const change = {
      operation: "revoke_invite",
      target: { kind: "invite", id },
      input,
      detail: { email },
    } as const;
    const { receiptId } = await write(ctx, change, async (tx, receipt) => {
      const { status } = await tx.one<Invite>(sql`${selectInvites} WHERE id = ${id} FOR UPDATE`);
      if (status === "accepted")
        throw new ApiError("INVITE_USED", "This invite was accepted. Disable the member instead.");
      receipt.unchanged = status !== "pending";
      revokeInvites(tx, sql`id = ${id}`);
      return { inviteId: id };
    });
    return { receiptId, invite: await findInvite(ctx.store, ctx.caller, id) };
  }
}
