// Removing what a session's own tables say: its title, its turns' messages and replies, and its engine's events.
import { json, sql } from "../../../store";
import type { LockedSession } from "./locked-session";
import { titleFrom } from "./title";

export interface Removal {
  /** Only what is older than this goes. */
  before: Date | "infinity";
  /** What stands in place of each text. */
  note: string;
  /** The most rows of one table to change. */
  batch: number;
}

function setTitle({ tx, row }: LockedSession, title: string): void {
  tx.enqueue(sql`UPDATE sessions SET title = ${title} WHERE id = ${row.id}`);
}

async function removeTurns(session: LockedSession, { before, note, batch }: Removal): Promise<number> {
  const { tx, row } = session;
  const removed = await tx.rows<{ message: string }>(sql`
    UPDATE turns SET message = ${note}, exact_message = NULL, exact_result_text = NULL,
      result_text = CASE WHEN result_text IS NOT NULL THEN ${json(note)}::json END
    FROM (SELECT id, message FROM turns WHERE session_id = ${row.id} AND ended_at < ${before}
      AND (message <> ${note} OR result_text::text <> ${json(note)}) LIMIT ${batch}) old
    WHERE session_id = ${row.id} AND turns.id = old.id RETURNING old.message`);
  if (removed.some(({ message }) => titleFrom(message) === row.title)) setTitle(session, note);
  return removed.length;
}

async function removeEvents({ tx, row }: LockedSession, { before, note, batch }: Removal): Promise<number> {
  const emptied = sql`CASE type WHEN 'assistant' THEN ${json({ text: note, parentCallId: null })}
    WHEN 'error' THEN ${json({ message: note })} ELSE '{"type":"system","subtype":"removed"}' END`;
  const removed = await tx.rows(sql`
    UPDATE events SET detail = (${emptied})::json WHERE session_id = ${row.id} AND number IN (
      SELECT number FROM events WHERE session_id = ${row.id} AND type IN ('assistant', 'error', 'system')
        AND occurred_at < ${before} AND detail::text <> ${emptied} LIMIT ${batch})
    RETURNING number`);
  return removed.length;
}

/** Removes one batch, and says whether more may be left. */
export async function removeConversation(session: LockedSession, removal: Removal): Promise<boolean> {
  return [await removeTurns(session, removal), await removeEvents(session, removal)].includes(removal.batch);
}

export function markErased({ tx, row }: LockedSession, title: string): void {
  tx.enqueue(sql`
    UPDATE sessions SET erased_at = now(), texts_since = now(), title = ${title}, external_id = NULL WHERE id = ${row.id}`);
}

/** Notes when the oldest text that is left arrived, so that retention knows when to come back. */
export function setTextsSince({ tx, row }: LockedSession, time: Date | null): void {
  tx.enqueue(sql`UPDATE sessions SET texts_since = ${time} WHERE id = ${row.id}`);
  if (time === null) tx.enqueue(sql`DELETE FROM gate_tokens WHERE session_id = ${row.id}`);
}

/** Once a session has ended, no model needs the exact words of its turns. */
export function forgetExactTurns({ tx, row }: LockedSession): void {
  tx.enqueue(sql`
    UPDATE turns SET exact_message = NULL, exact_result_text = NULL
    WHERE session_id = ${row.id} AND (exact_message IS NOT NULL OR exact_result_text IS NOT NULL)`);
}
