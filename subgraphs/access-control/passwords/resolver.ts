import {
  Arg,
  ByCredential,
  Check,
  Ctx,
  Field,
  hashSecret,
  Input,
  InputType,
  Mutation,
  ObjectType,
  Public,
  Query,
  ApiError,
  type RequestContext,
  Resolver,
} from "../../../schema";
import { type Queryable, sql } from "../../../store";
import { recordAudit } from "../audit/record";
import { findMember } from "../members/guards";
import { actorOfUser } from "../people/join";
import type { User } from "../people/user";
import { write, Written } from "../receipts/write";
import { exclusiveWorkspaceLock } from "../workspaces/lock";
import { checkPassword } from "./check";
import { hashPassword, newPassword } from "./hash";
import { replacePassword } from "./replace";

// No idempotency key: a receipt would then keep a fast digest of the password.
@InputType("A new password.")
class NewPasswordInput {
  @Field(() => String, "The new password: 12 characters or more.")
  @Check(newPassword)
  password!: string;
}

@InputType("One's new password, and the present one.")
class ChangePasswordInput extends NewPasswordInput {
  @Field(() => String, "The present password.")
  currentPassword!: string;
}

@InputType("A new password, and the token that allows it.")
class ResetPasswordInput extends NewPasswordInput {
  @Field(() => String, "The token, which follows # in the link.")
  resetToken!: string;
}

@ObjectType("The account that a reset token is for.")
class ResetAccount {
  @Field(() => String, "The email address to log in with.")
  email!: string;
}

const wrongCurrentPassword = (): ApiError =>
  new ApiError("UNAUTHORIZED", "The current password is wrong.", { reason_code: "wrong_password" });

const badResetToken = (): ApiError =>
  new ApiError("UNAUTHORIZED", "This reset link is wrong, has expired or has been used. Ask for a new one.");

async function userToReset(db: Queryable, token: string): Promise<User> {
  const user = await db.first<User>(sql`
    SELECT users.* FROM password_resets JOIN users ON users.id = user_id
    WHERE token_hash = ${hashSecret(token.trim())} AND expires_at > now() AND disabled_at IS NULL`);
  if (!user) throw badResetToken();
  return user;
}

@Resolver()
export class PasswordResolver {
  @Mutation(
    () => Written,
    "Changes one's own password, and ends one's other logins. A wrong current password is UNAUTHORIZED " +
      "with the reason `wrong_password`, and counts as a failed login.",
  )
  @ByCredential("login")
  async changePassword(
    @Input(() => ChangePasswordInput) input: ChangePasswordInput,
    @Ctx() ctx: RequestContext,
  ): Promise<Written> {
    const { email } = await findMember(ctx.store, ctx.caller, ctx.caller.principalId);
    const user = await checkPassword(ctx, email, input.currentPassword);
    if (!user) throw wrongCurrentPassword();
    const passwordHash = await hashPassword(input.password, ctx.settings);
    const change = {
      operation: "change_password",
      target: { userId: user.id },
      input: {},
      detail: {},
    } as const;
    return write(ctx, change, async (tx) => {
      if (!(await replacePassword(tx, user, passwordHash, ctx.caller.loginId))) throw wrongCurrentPassword();
      return {};
    });
  }

  @Query(() => ResetAccount, "Whose password a reset token sets. It is refused as using it would be.")
  @Public()
  resetAccount(
    @Arg("resetToken", () => String, "The token.") token: string,
    @Ctx() ctx: RequestContext,
  ): Promise<ResetAccount> {
    return userToReset(ctx.store, token);
  }

  @Mutation(
    () => ResetAccount,
    "Sets a password by a reset token, which works once, and ends the person's logins.",
  )
  @Public()
  async resetPassword(
    @Input(() => ResetPasswordInput) input: ResetPasswordInput,
    @Ctx() ctx: RequestContext,
  ): Promise<ResetAccount> {
    // Checked once before hashing, so that a stranger cannot make the server do that work.
    const { workspaceId } = await userToReset(ctx.store, input.resetToken);
    const passwordHash = await hashPassword(input.password, ctx.settings);
    return ctx.store.transaction(async (tx) => {
      tx.enqueue(exclusiveWorkspaceLock(workspaceId));
      const user = await userToReset(tx, input.resetToken);
      if (!(await replacePassword(tx, user, passwordHash, null))) throw badResetToken();
      recordAudit(tx, { workspaceId, action: "reset_password", actor: actorOfUser(user), detail: {} });
      return user;
    });
  }
}
