// The work of a disabled person or a revoked key. Those changes belong to a lower subgraph, so whatever would
// answer or start such work checks for itself, and a sweep withdraws it soon after.
import { hasLiveGateToken } from "../../../schema";
import { sql } from "../../../store";
import {
  cancelQueuedTurns,
  interruptTurn,
  type LockedSession,
  lostAccess,
  senderLostAccess,
} from "../../sessions";
import { byPolicy } from "./actors";
import { cancelUnstarted } from "./move-call";
import { sessionSweep } from "./session-sweep";

const pusherLostAccess = lostAccess(
  sql`(requested_by->>'actorUserId')::uuid`,
  sql`(requested_by->'principal'->>'id')::uuid`,
);

/** About a row of `calls`. */
export const isAbandoned = sql`CASE
  WHEN calls.turn_id IS NOT NULL THEN EXISTS (
    SELECT FROM turns WHERE turns.session_id = calls.session_id AND turns.id = calls.turn_id AND ${senderLostAccess})
  WHEN calls.kind = 'push' THEN EXISTS (SELECT FROM pushes WHERE pushes.id = calls.id AND ${pusherLostAccess})
  ELSE NOT ${hasLiveGateToken(sql`calls.session_id`)} END`;

/** About a row of `turns`. */
export const isAbandonedTurn = sql`turns.state IN ('queued', 'running') AND NOT turns.interrupted AND ${senderLostAccess}`;

export async function withdrawAbandoned(session: LockedSession): Promise<void> {
  const { tx, row } = session;
  await cancelUnstarted(
    session,
    byPolicy(session),
    "the person or key behind it has lost access",
    isAbandoned,
  );
  await cancelQueuedTurns(session, "sender_lost_access", senderLostAccess);
  const running = sql`SELECT FROM turns WHERE session_id = ${row.id} AND id = ${row.currentTurnId} AND ${isAbandonedTurn}`;
  if (await tx.first(running)) await interruptTurn(session);
}

export const withdrawAbandonedWork = sessionSweep({
  name: "withdraw abandoned work",
  everyMs: 500,
  due: sql`
    SELECT workspace_id, session_id FROM calls WHERE state IN ('pending', 'approved') AND ${isAbandoned}
    UNION SELECT workspace_id, session_id FROM turns WHERE ${isAbandonedTurn}`,
  settle: withdrawAbandoned,
});
