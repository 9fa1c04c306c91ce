import { newSecret, type Services } from "../../../schema";
import { sql, type Sql } from "../../../store";
import { settleReceipts } from "../../access-control";
import { changeSession, type LockedSession, type SessionKey } from "../sessions/locked-session";
import type { Isolation } from "../sessions/session";
import type { Turn } from "../turns/turn";
import { type Claim, describeClaim } from "./claim";
import { leaseExpiry } from "./lease";

const CANDIDATES = 8;

/** A session's first unfinished turn, while no worker holds it. */
export const claimable: Sql = sql`turns.state IN ('queued', 'running') AND turns.lease_hash IS NULL AND NOT turns.interrupted
  AND EXISTS (SELECT FROM sessions WHERE sessions.id = turns.session_id AND sessions.admission_state = 'active')
  AND NOT EXISTS (SELECT FROM turns earlier
    WHERE earlier.session_id = turns.session_id AND earlier.id < turns.id AND earlier.state IN ('queued', 'running'))`;

/** With no sandbox, tools run directly only on a private server, and only if an owner alone has spoken. */
async function isolationWithoutSandbox(
  { tx, row }: LockedSession,
  { settings }: Services,
): Promise<Isolation> {
  if (!settings.localOnly) return "none";
  const ownersAlone = await tx.first(sql`
    SELECT FROM users WHERE id = ${row.createdByUserId} AND role = 'owner' AND disabled_at IS NULL
      AND NOT EXISTS (SELECT FROM turns WHERE session_id = ${row.id} AND sent_by_user_id IS DISTINCT FROM users.id)`);
  return ownersAlone ? "direct" : "none";
}

async function lease(session: LockedSession, services: Services, sandboxed: boolean): Promise<Claim | null> {
  const { secret, hash } = newSecret("lease");
  const turn = await session.tx.first<Turn>(sql`
    UPDATE turns SET state = 'running', attempts = attempts + 1, lease_hash = ${hash}, lease_expires_at = ${leaseExpiry},
      started_at = coalesce(started_at, now())
    WHERE session_id = ${session.row.id} AND ${claimable} RETURNING *`);
  if (!turn) return null;
  settleReceipts(session.tx, [turn.receiptId], "succeeded");
  const isolation = sandboxed ? "sandbox" : await isolationWithoutSandbox(session, services);
  session.update({ activity: "running", currentTurnId: turn.id, isolation });
  session.attribute({ turnId: turn.id, attemptNumber: turn.attempts });
  return { ...(await describeClaim(session, turn)), leaseToken: secret, isolation };
}

/** Candidates are read with no lock, since locks go from the workspace down. A worker that loses one tries the next. */
export async function claimTurn(services: Services, sandboxed: boolean): Promise<Claim | null> {
  for (;;) {
    const candidates = await services.store.rows<SessionKey>(sql`
      SELECT workspace_id, session_id FROM turns WHERE ${claimable} ORDER BY created_at LIMIT ${CANDIDATES}`);
    for (const key of candidates) {
      const claim = await services.store.transaction((tx) =>
        changeSession(tx, key, (session) => lease(session, services, sandboxed)),
      );
      if (claim) return claim;
    }
    if (candidates.length < CANDIDATES) return null;
  }
}
