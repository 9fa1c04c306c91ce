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
