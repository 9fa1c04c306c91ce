import { lookup, sql, type Transaction } from "../../../store";
import { isAbandoned } from "../calls/abandoned";
import type { LockedCall } from "../calls/call";

export type LockedRequest = LockedCall & { isAbandoned: boolean };

const requestById = lookup<{ id: string }, LockedRequest>(
  { id: "uuid" },
  sql`SELECT calls.*, clock_timestamp() AS now, ${isAbandoned} AS is_abandoned
    FROM calls WHERE calls.id = wanted.id AND approvals_needed > 0`,
);

/** Its session must be locked first. */
export function findRequest(tx: Transaction, id: string): Promise<LockedRequest | undefined> {
  return tx.lookUp(requestById, { id });
}
