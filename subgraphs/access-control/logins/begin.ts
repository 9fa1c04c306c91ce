import { loginExpiry, newSecret, ApiError, type RequestContext } from "../../../schema";
import { sql, type Transaction } from "../../../store";
import { recordAudit } from "../audit/record";
import { actorOfUser } from "../people/join";
import type { User } from "../people/user";

export function wrongPassword(): ApiError {
  return new ApiError("UNAUTHORIZED", "The email address or password is wrong.");
}

/** Logs the person in, and returns when that expires unless it is used. */
export async function beginLogin(tx: Transaction, ctx: RequestContext, user: User): Promise<Date> {
  const { secret, hash } = newSecret("login");
  // While the password was being hashed, it may have been changed, or the person disabled.
  const login = await tx.first<{ expiresAt: Date }>(sql`
    INSERT INTO logins (workspace_id, user_id, token_hash, expires_at)
    SELECT workspace_id, id, ${hash}, ${loginExpiry} FROM users
    WHERE id = ${user.id} AND password_hash = ${user.passwordHash} AND disabled_at IS NULL FOR SHARE
    RETURNING expires_at`);
  if (!login) throw wrongPassword();
  recordAudit(tx, {
    workspaceId: user.workspaceId,
    action: "login",
    actor: actorOfUser(user),
    detail: {},
  });
  ctx.cookie.secret = secret;
  return login.expiresAt;
}
