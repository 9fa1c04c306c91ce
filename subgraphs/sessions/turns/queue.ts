import { type Caller, channelOf, ApiError } from "../../../schema";
import { sql, topics } from "../../../store";
import type { ReceiptDraft } from "../../access-control";
import type { LockedSession } from "../sessions/locked-session";

export const MAX_QUEUED_TURNS = 20;

/** Returns the new turn's number. The receipt stays `accepted` until a worker takes the turn. */
export async function queueTurn(
  session: LockedSession,
  caller: Caller,
  { exact, masked }: { exact: string; masked: string },
  receipt: ReceiptDraft,
): Promise<number> {
  const { tx, row } = session;
  const { turnId, queued } = await tx.one<{ turnId: number; queued: number }>(sql`
    SELECT count(*)::int + 1 AS turn_id, count(*) FILTER (WHERE state = 'queued')::int AS queued
    FROM turns WHERE session_id = ${row.id}`);
  if (queued >= MAX_QUEUED_TURNS) {
    throw new ApiError("RATE_LIMITED", `The session has ${MAX_QUEUED_TURNS} messages queued already.`, {
      retry_after_seconds: 5,
    });
  }
  tx.enqueue(sql`
    INSERT INTO turns (session_id, id, workspace_id, message, exact_message, channel, sent_by_user_id, sent_by_key_id, receipt_id)
    VALUES (${row.id}, ${turnId}, ${row.workspaceId}, ${masked}, ${exact === masked ? null : exact},
      ${channelOf(caller)}, ${caller.userId}, ${caller.keyId}, ${receipt.id})`);
  receipt.target = { sessionId: row.id, turnId };
  receipt.status = "accepted";
  if (row.currentTurnId === null) {
    session.attribute({ turnId, attemptNumber: null });
    session.update({ activity: "queued" });
    tx.wake(topics.turns);
  }
  return turnId;
}
