// Notices are queued in the transaction that causes them, by one statement, and sent by a sweep.
import { sql, type Transaction } from "../../../store";
import type { DenialCause, LockedSession } from "../../sessions";
import type { Call } from "../calls/call";
import type { CallHooks } from "../calls/hooks";
import { hearsOfRequest } from "./audience";
import type { Outcome } from "./notice";

// Passes over a receiver that is being removed, which would otherwise hold up the verdict and then fail it.
const unlessBeingRemoved = sql`FOR KEY SHARE OF receivers SKIP LOCKED`;

const OUTCOMES: Record<DenialCause, Outcome> = {
  person: "denied",
  expired: "expired",
  cancelled: "cancelled",
  policy: "refused",
};

/** After an escalation, it goes to those who were not told before. */
function queueOpened({ tx }: LockedSession, call: Call): void {
  tx.enqueue(sql`
    INSERT INTO notices (workspace_id, receiver_id, event, call_id)
    SELECT receivers.workspace_id, receivers.id, 'request_opened', ${call.id}
    FROM calls JOIN sessions ON sessions.id = calls.session_id JOIN receivers ON receivers.workspace_id = sessions.workspace_id
    WHERE calls.id = ${call.id} AND ${hearsOfRequest}
      AND NOT EXISTS (SELECT FROM notices told WHERE told.call_id = calls.id AND told.receiver_id = receivers.id) ${unlessBeingRemoved}`);
}

/** Goes to the signed webhooks that were told of the opening. */
function queueClosed({ tx }: LockedSession, { id, cause }: Call): void {
  tx.enqueue(sql`
    INSERT INTO notices (workspace_id, receiver_id, event, call_id, outcome)
    SELECT opened.workspace_id, receivers.id, 'request_closed', opened.call_id, ${cause ? OUTCOMES[cause] : "approved"}
    FROM notices opened JOIN receivers ON receivers.id = opened.receiver_id
    WHERE opened.call_id = ${id} AND receivers.kind = 'signed' ${unlessBeingRemoved}`);
}

export const noticeHooks: CallHooks = {
  requestOpened: queueOpened,
  requestEscalated: queueOpened,
  requestClosed: queueClosed,
};

/** Gives the notice's id, or nothing if the receiver has just gone. */
export async function queueTest(tx: Transaction, receiverId: string): Promise<string | undefined> {
  const notice = await tx.first<{ id: string }>(sql`
    INSERT INTO notices (workspace_id, receiver_id, event)
    SELECT workspace_id, id, 'test' FROM receivers WHERE id = ${receiverId} ${unlessBeingRemoved} RETURNING id`);
  return notice?.id;
}
