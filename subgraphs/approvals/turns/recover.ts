import { sql, topics } from "../../../store";
import { type LockedSession, releaseLapsedLease } from "../../sessions";
import { loseStarted } from "../calls/move-call";
import { sessionSweep } from "../calls/session-sweep";
import { finishTurn } from "./finish-turn";

/** A turn that kills each worker that takes it must not do so for ever. */
const MAX_ATTEMPTS = 25;

/** What the lost worker had started is `unknown`. Its open requests stay open for the next one. */
async function recover(session: LockedSession): Promise<void> {
  const turn = await releaseLapsedLease(session);
  if (!turn) return;
  if (turn.interrupted || turn.attempts >= MAX_ATTEMPTS) {
    return finishTurn(session, turn, { outcome: "outcome_unknown", text: "The turn's worker was lost." });
  }
  await loseStarted(session, sql`turn_id = ${turn.id}`);
  session.tx.wake(topics.turns);
}

export const recoverLapsedTurns = sessionSweep({
  name: "recover lapsed turns",
  everyMs: 500,
  due: sql`
    SELECT workspace_id, session_id FROM turns
    WHERE state = 'running' AND coalesce(lease_expires_at <= now(), interrupted)`,
  settle: recover,
});
