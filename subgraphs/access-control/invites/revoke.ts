import { sql, type Sql, type Transaction } from "../../../store";
import { inviteStatus } from "./invite";

/** Revokes those that are still pending. */
export function revokeInvites(tx: Transaction, which: Sql): void {
  tx.enqueue(sql`UPDATE invites SET revoked_at = now() WHERE ${which} AND ${inviteStatus} = 'pending'`);
}
