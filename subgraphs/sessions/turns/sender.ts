import { sql, type Sql } from "../../../store";

/** Whether the person has been disabled, or the key revoked. Either id may be null. */
export function lostAccess(userId: Sql, keyId: Sql): Sql {
  return sql`(EXISTS (SELECT FROM users WHERE users.id = ${userId} AND users.disabled_at IS NOT NULL)
    OR EXISTS (SELECT FROM api_keys WHERE api_keys.id = ${keyId} AND api_keys.revoked_at IS NOT NULL))`;
}

/** About a row of `turns`. */
export const senderLostAccess = lostAccess(sql`turns.sent_by_user_id`, sql`turns.sent_by_key_id`);
