import {
  ApiError,
  hashSecret,
  loginExpiry,
  newSecret,
  type RequestContext,
  ssoLoginExpiry,
} from "../../../schema";
import { sql, type Transaction } from "../../../store";
import { recordAudit } from "../audit/record";
import { actorOfUser } from "../people/join";
import type { User } from "../people/user";
import { assertPasswordsAllowed } from "../single-sign-on/provider";
import { sharedWorkspaceLock } from "../workspaces/lock";

export function wrongPassword(): ApiError {
  return new ApiError("UNAUTHORIZED", "The email address or password is wrong.");
}

/** Logs the person in by password, and returns when that expires unless it is used. */
export async function beginLogin(tx: Transaction, ctx: RequestContext, user: User): Promise<Date> {
  tx.enqueue(sharedWorkspaceLock(user.workspaceId));
  await assertPasswordsAllowed(tx, user.workspaceId);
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

/** Logs in a person whom this issuer has vouched for, and returns when that ends. */
export async function beginSsoLogin(
  tx: Transaction,
  ctx: RequestContext,
  user: User,
  issuer: string,
): Promise<Date> {
  const { secret, hash } = newSecret("login");
  const { workspaceId } = user;
  const { credential } = ctx.request;
  // A browser's Web Push hangs on its login's row, and should not need turning on again each morning.
  const renewed =
    credential &&
    (await tx.first<{ expiresAt: Date }>(sql`
    UPDATE logins SET token_hash = ${hash}, expires_at = ${ssoLoginExpiry}, issuer = ${issuer}
    WHERE token_hash = ${hashSecret(credential.secret)} AND user_id = ${user.id} RETURNING expires_at`));
  const login =
    renewed ??
    (await tx.one<{ expiresAt: Date }>(sql`
    INSERT INTO logins (workspace_id, user_id, token_hash, expires_at, issuer)
    VALUES (${workspaceId}, ${user.id}, ${hash}, ${ssoLoginExpiry}, ${issuer}) RETURNING expires_at`));
  recordAudit(tx, { workspaceId, action: "login", actor: actorOfUser(user), detail: { issuer } });
  ctx.cookie.secret = secret;
  return login.expiresAt;
}
