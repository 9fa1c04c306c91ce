import { sql, topics, type Transaction } from "../../../store";
import type { User } from "../people/user";
import { forgetFailures } from "./check";

/**
 * Sets the password, and ends every way in that came from the old one but `keptLoginId`. It is false if
 * the password has changed since `user` was read.
 */
export async function replacePassword(
  tx: Transaction,
  user: User,
  passwordHash: string,
  keptLoginId: string | null,
): Promise<boolean> {
  const replaced = await tx.first(sql`
    UPDATE users SET password_hash = ${passwordHash} WHERE id = ${user.id} AND password_hash IS NOT DISTINCT FROM ${user.passwordHash} RETURNING id`);
  if (!replaced) return false;
  tx.enqueue(sql`DELETE FROM logins WHERE user_id = ${user.id} AND id IS DISTINCT FROM ${keptLoginId}`);
  tx.enqueue(sql`DELETE FROM password_resets WHERE user_id = ${user.id}`);
  await forgetFailures(tx, user.email);
  tx.wake(topics.access(user.workspaceId));
  return true;
}
