import {
  automaticActor,
  ByCredential,
  Check,
  Ctx,
  DateTime,
  Field,
  Input,
  InputType,
  Mutation,
  newSecret,
  ObjectType,
  OPTIONAL,
  ApiError,
  type RequestContext,
  Resolver,
  Scoped,
  WorkspaceRole,
} from "../../../schema";
import { sql, type Transaction } from "../../../store";
import { recordAudit } from "../audit/record";
import { MemberInput } from "../members/change";
import { assertEnabled, findMember, protectOwners } from "../members/guards";
import { linkTo } from "../people/links";
import { emailAddress, User } from "../people/user";
import { write, Written } from "../receipts/write";

@ObjectType("A way to set a new password, good once. The server sends no email: pass the link on.")
class CreatePasswordResetPayload extends Written {
  @Field(() => String, "The token. It is shown this once, and is null on a replay.", OPTIONAL)
  resetToken!: string | null;

  @Field(() => String, "The console's page that uses it. Null on a replay.", OPTIONAL)
  link!: string | null;

  @Field(() => DateTime, "When it stops working.")
  expiresAt!: Date;
}

@InputType("A person in any of the server's workspaces.")
class CreateResetLinkInput {
  @Field(() => String, "Their email address, in any letter case.")
  @Check(emailAddress)
  email!: string;
}

/** Replaces any earlier token of theirs, and returns when this one expires. */
async function storeReset(
  tx: Transaction,
  user: User,
  tokenHash: Buffer,
  createdBy: string | null,
): Promise<Date> {
  assertEnabled(user);
  const { expiresAt } = await tx.one<{ expiresAt: Date }>(sql`
    INSERT INTO password_resets (user_id, workspace_id, token_hash, created_by, expires_at)
    VALUES (${user.id}, ${user.workspaceId}, ${tokenHash}, ${createdBy}, now() + interval '24 hours')
    ON CONFLICT (user_id) DO UPDATE
      SET token_hash = excluded.token_hash, created_by = excluded.created_by, expires_at = excluded.expires_at
    RETURNING expires_at`);
  return expiresAt;
}

const OPERATION = "create_password_reset";

@Resolver()
export class ResetLinkResolver {
  @Mutation(
    () => CreatePasswordResetPayload,
    "Lets a member set a new password within 24 hours. Only an owner does this for an owner.",
  )
  @Scoped("workspace:manage")
  @WorkspaceRole("admin")
  async createPasswordReset(
    @Input(() => MemberInput) input: MemberInput,
    @Ctx() ctx: RequestContext,
  ): Promise<CreatePasswordResetPayload> {
    const { id: userId, email } = await findMember(ctx.store, ctx.caller, input.userId);
    const { secret, hash } = newSecret("other");
    let resetToken: string | null = null;
    const change = { operation: OPERATION, target: { userId }, input, detail: { email } } as const;
    const { receiptId, expiresAt } = await write(ctx, change, async (tx) => {
      const member = await findMember(tx, ctx.caller, userId);
      protectOwners(ctx.caller, member.role);
      resetToken = secret;
      return { expiresAt: (await storeReset(tx, member, hash, ctx.caller.userId)).toISOString() };
    });
    return {
      receiptId,
      resetToken,
      link: resetToken && linkTo(ctx.settings, "reset", secret),
      expiresAt: new Date(expiresAt),
    };
  }

  @Mutation(() => String, "Internal: makes a link that sets anyone's password. It lasts 24 hours.")
  @ByCredential("operator_token")
  createResetLink(
    @Input(() => CreateResetLinkInput) { email }: CreateResetLinkInput,
    @Ctx() ctx: RequestContext,
  ): Promise<string> {
    const { secret, hash } = newSecret("other");
    return ctx.store.transaction(async (tx) => {
      const user = await tx.repository(User).findOneBy({ email });
      if (!user) throw new ApiError("NOT_FOUND", `Nobody on this server has the email address ${email}.`);
      await storeReset(tx, user, hash, null);
      const { workspaceId } = user;
      recordAudit(tx, {
        workspaceId,
        action: OPERATION,
        actor: automaticActor("operator", workspaceId),
        detail: { email },
      });
      return linkTo(ctx.settings, "reset", secret);
    });
  }
}
