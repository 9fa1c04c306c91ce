import { type Runner, unauthorized } from "../../../schema";
import { raw, sql } from "../../../store";
import type { LockedSession } from "../sessions/locked-session";
import type { Turn } from "../turns/turn";

export const leaseExpiry = raw("clock_timestamp() + interval '15 seconds'");

/** The runner's turn. Its lease may have been taken away while this transaction waited for the session. */
export async function heldTurn({ tx }: LockedSession, runner: Runner): Promise<Turn> {
  const turn = await tx.first<Turn>(sql`SELECT * FROM turns WHERE lease_hash = ${runner.tokenHash}`);
  if (!turn) throw unauthorized();
  return turn;
}

/** Takes the running turn from a worker that has gone silent, and returns it if so. */
export function releaseLapsedLease({ tx, row }: LockedSession): Promise<Turn | undefined> {
  return tx.first<Turn>(sql`
    UPDATE turns SET lease_hash = NULL, lease_expires_at = NULL
    WHERE session_id = ${row.id} AND state = 'running' AND coalesce(lease_expires_at <= clock_timestamp(), true)
    RETURNING *`);
}
