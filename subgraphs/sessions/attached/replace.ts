import { type Caller, notFound } from "../../../schema";
import { type Queryable, sql, uuidOrNull } from "../../../store";
import type { LockedSession } from "../sessions/locked-session";
import { assertOpen, type Session } from "../sessions/session";

export function markEndedIdle({ tx, row }: LockedSession): void {
  tx.enqueue(sql`UPDATE sessions SET ended_idle = true WHERE id = ${row.id}`);
}

/** A long-lived client goes on in a new session, unless someone meant to stop it. */
export async function assertReplaceable(db: Queryable, caller: Caller, sessionId: string): Promise<void> {
  const session = await db.first<Session & { endedIdle: boolean }>(sql`
    SELECT * FROM sessions WHERE id = ${uuidOrNull(sessionId)}
      AND coalesce(created_by_user_id, created_by_key_id) = ${caller.userId ?? caller.principalId}`);
  if (!session) throw notFound("session");
  if (!session.endedIdle) assertOpen(session);
}
