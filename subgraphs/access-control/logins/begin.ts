import { loginExpiry, newSecret, type RequestContext } from "../../../schema";
import { sql, type Transaction } from "../../../store";
import { recordAudit } from "../audit/record";
import { actorOfUser } from "../people/join";
import type { User } from "../people/user";

/** Logs the person in, and returns when that expires unless it is used. */
export async function beginLogin(tx: Transaction, ctx: RequestContext, user: User): Promise<Date> {
  const { secret, hash } = newSecret("login");
  const { expiresAt } = await tx.one<{ expiresAt: Date }>(sql`
    INSERT INTO logins (workspace_id, user_id, token_hash, expires_at)
    VALUES (${user.workspaceId}, ${user.id}, ${hash}, ${loginExpiry}) RETURNING expires_at`);
  await recordAudit(tx, { workspaceId: user.workspaceId, action: "login", actor: actorOfUser(user), detail: {} });
  ctx.cookie.secret = secret;
  return expiresAt;
}
