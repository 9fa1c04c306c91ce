import { json, sql, type Sql, topics } from "../../../store";
import { settleReceipts } from "../../access-control";
import type { LockedSession } from "../sessions/locked-session";
import { hasEnded } from "../sessions/session";
import { isFailure, type Turn } from "./turn";

export interface TurnEnding {
  outcome: "completed" | "failed" | "interrupted" | "outcome_unknown";
  text: string;
  /** What the model said, if `text` is masked. */
  exactText?: string | null;
  terminalReason?: string | null;
  inputTokens?: number | null;
  outputTokens?: number | null;
  costUsd?: string | null;
}

/** Ends the running turn. Its calls must have been settled. */
export async function endTurn(session: LockedSession, turn: Turn, ending: TurnEnding): Promise<void> {
  const { tx, row } = session;
  const { outcome } = ending;
  const terminalReason = ending.terminalReason ?? outcome;
  const usage = { inputTokens: ending.inputTokens ?? 0, outputTokens: ending.outputTokens ?? 0 };
  const { moreQueued } = await tx.one<{ moreQueued: boolean }>(sql`
    UPDATE turns SET state = ${outcome}, terminal_reason = ${terminalReason}, result_text = ${json(ending.text)},
      exact_result_text = ${json(hasEnded(row) ? null : ending.exactText)},
      input_tokens = ${usage.inputTokens}, output_tokens = ${usage.outputTokens}, cost_usd = ${ending.costUsd ?? null},
      lease_hash = NULL, lease_expires_at = NULL, ended_at = now()
    WHERE session_id = ${row.id} AND id = ${turn.id}
    RETURNING EXISTS (SELECT FROM turns later WHERE later.session_id = ${row.id} AND later.state = 'queued') AS more_queued`);
  settleReceipts(tx, turn.interruptReceiptIds, "succeeded");

  session.attribute({ turnId: turn.id, attemptNumber: turn.attempts });
  session.emit({ type: "result", detail: { outcome, terminalReason, ...usage } });

  const atRest = isFailure(outcome) ? "failed" : "idle";
  session.update({
    currentTurnId: null,
    activity: hasEnded(row) ? "stopped" : moreQueued ? "queued" : atRest,
  });
  if (moreQueued) tx.wake(topics.turns);
}

/** Asks the worker to stop the running turn. The receipt, if given, succeeds when that turn has ended. */
export async function interruptTurn(session: LockedSession, receiptId?: string): Promise<void> {
  const { tx, row } = session;
  if (row.currentTurnId === null) return;
  const { attempts } = await tx.one<Pick<Turn, "attempts">>(sql`
    UPDATE turns SET interrupted = true, interrupt_receipt_ids = interrupt_receipt_ids || ${receiptId ? [receiptId] : []}::uuid[]
    WHERE session_id = ${row.id} AND id = ${row.currentTurnId} RETURNING attempts`);
  session.attribute({ turnId: row.currentTurnId, attemptNumber: attempts });
  session.emit({ type: "status", detail: { phase: "interrupting" } });
  tx.wake(topics.interrupt(row.id));
}

const CANCELLATIONS = {
  session_ended: { code: "SESSION_CLOSED", message: "The session ended before the turn started." },
  sender_lost_access: { code: "UNAUTHORIZED", message: "Its sender lost access before the turn started." },
} as const;

export async function cancelQueuedTurns(
  session: LockedSession,
  reason: keyof typeof CANCELLATIONS,
  only: Sql = sql`true`,
): Promise<void> {
  const { tx, row } = session;
  const isQueued = sql`session_id = ${row.id} AND state = 'queued'`;
  const cancelled = await tx.rows<Pick<Turn, "receiptId">>(sql`
    UPDATE turns SET state = 'cancelled', terminal_reason = ${reason}, ended_at = now()
    WHERE ${isQueued} AND ${only} RETURNING receipt_id`);
  const receiptIds = cancelled.map(({ receiptId }) => receiptId);
  settleReceipts(tx, receiptIds, "failed", CANCELLATIONS[reason]);
  if (row.activity === "queued" && !(await tx.first(sql`SELECT FROM turns WHERE ${isQueued}`)))
    session.update({ activity: "idle" });
}
