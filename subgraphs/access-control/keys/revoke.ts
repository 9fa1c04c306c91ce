import { sql, type Sql, type Transaction } from "../../../store";

/** Returns how many keys were not revoked already. */
export async function revokeKeys(tx: Transaction, which: Sql): Promise<number> {
  const revoked = await tx.rows(
    sql`UPDATE api_keys SET revoked_at = now() WHERE ${which} AND revoked_at IS NULL RETURNING id`,
  );
  return revoked.length;
}

export function revokeAgentKeys(tx: Transaction, agentId: string): Promise<number> {
  return revokeKeys(tx, sql`agent_id = ${agentId}`);
}

/**
 * Their agent keys go on running those agents, but a person who has left may still hold the secrets, and
 * must not answer with them. One that could do nothing else is revoked.
 */
export async function revokeLeaversKeys(tx: Transaction, userId: string): Promise<void> {
  await revokeKeys(tx, sql`created_by = ${userId} AND (kind = 'personal' OR scopes = '{sessions:approve}')`);
  tx.enqueue(sql`
    UPDATE api_keys SET scopes = array_remove(scopes, 'sessions:approve') WHERE created_by = ${userId} AND revoked_at IS NULL`);
}
