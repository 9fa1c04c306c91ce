// Every place that holds a session's text is reached from here. A new one needs a line, or erasing misses it.
import { defaultRules } from "../../../policy";
import { empty, json, sql } from "../../../store";
import { removeReceiptTexts } from "../../access-control";
import {
  hasEnded,
  type LockedSession,
  type Removal,
  removeConversation,
  setTextsSince,
} from "../../sessions";
import { noEffects } from "../calls/expressions";
import { callHooks } from "../calls/hooks";

export const NOTES = { expired: "[Removed at the end of its retention.]", erased: "[Erased.]" };
const BATCH = 200;
const RECHECK_MS = 60 * 60 * 1000;

interface CallRemoval extends Removal {
  why: keyof typeof NOTES;
}

/** Past retention, a request keeps its summary and reasons: they are what a person allowed or denied, and why. */
async function removeCalls(
  session: LockedSession,
  { why, before, note, batch }: CallRemoval,
): Promise<boolean> {
  const { tx, row } = session;
  const unless = (column: "summary" | "reason") =>
    sql`CASE WHEN ${why === "expired"} AND approvals_needed > 0 THEN ${column === "summary" ? sql`summary` : sql`reason`} ELSE ${note} END`;
  const removed = await tx.rows<{ id: string }>(sql`
    UPDATE calls SET redaction = ${why}, input = '{}', masked = NULL, exact = NULL, answers = NULL, span = NULL,
      user_request = NULL, rule_facts = NULL,
      effects = ${noEffects},
      rules = ${json(defaultRules())}, summary = ${unless("summary")}, reason = ${unless("reason")},
      result = json_build_object('isError', state <> 'executed', 'content', ${note}::text)
      ${why === "erased" ? sql`, input_salt = ''` : empty}
    WHERE id IN (
      SELECT id FROM calls WHERE session_id = ${row.id} AND finished_at < ${before} AND redaction IS DISTINCT FROM ${why}
        AND (turn_id = ${row.currentTurnId}) IS NOT TRUE
      LIMIT ${batch})
    RETURNING id`);
  const ids = removed.map(({ id }) => id);
  if (why === "erased") tx.enqueue(sql`UPDATE answers SET reason = NULL WHERE call_id = ANY(${ids})`);
  for (const hooks of callHooks) hooks.textChanged?.(session, ids);
  return removed.length === batch;
}

/** What serves only a session that goes on. */
function removeWorkingState({ tx, row }: LockedSession): void {
  tx.enqueue(sql`DELETE FROM remembered_calls WHERE session_id = ${row.id}`);
  tx.enqueue(sql`DELETE FROM result_addresses WHERE session_id = ${row.id}`);
  tx.enqueue(sql`UPDATE checkpoints SET commits = '[]', files = '[]' WHERE session_id = ${row.id}`);
}

/** Null for a session that nothing is due in. It is read under the session's lock. */
async function dueRemoval({ tx, row }: LockedSession): Promise<CallRemoval | null> {
  if (row.textsSince === null) return null;
  if (row.erasedAt) return { why: "erased", before: "infinity", note: NOTES.erased, batch: BATCH };
  const { before } = await tx.one<{ before: Date | null }>(
    sql`SELECT now() - make_interval(days => retention_days) AS before FROM workspaces WHERE id = ${row.workspaceId}`,
  );
  return before && { why: "expired", before, note: NOTES.expired, batch: BATCH };
}

/** When the oldest text that is left arrived, or null if there is none and none can come. */
async function oldestLeft({ tx, row }: LockedSession, { before }: Removal): Promise<Date | null> {
  const { now, isBusy, nextEventAt } = await tx.one<{
    now: Date;
    isBusy: boolean;
    nextEventAt: Date | null;
  }>(sql`
    SELECT now(), EXISTS (SELECT FROM calls WHERE session_id = ${row.id} AND state IN ('pending', 'approved', 'started'))
        OR EXISTS (SELECT FROM turns WHERE session_id = ${row.id} AND ended_at IS NULL) AS is_busy,
      (SELECT min(occurred_at) FROM events WHERE session_id = ${row.id} AND occurred_at >= ${before}) AS next_event_at`);
  if (before === "infinity") return isBusy ? now : null;
  // A session is looked at once an hour at most, and not once for each of its calls.
  const soonest = Number(before) + RECHECK_MS;
  if (isBusy) return new Date(soonest);
  if (nextEventAt) return new Date(Math.max(soonest, Number(nextEventAt)));
  return hasEnded(row) ? null : now;
}

/** Removes one batch of what is past retention, or of an erased session. Says whether more may be due. */
export async function removeDueTexts(session: LockedSession): Promise<boolean> {
  const removal = await dueRemoval(session);
  if (!removal) return false;
  if ((await removeCalls(session, removal)) || (await removeConversation(session, removal))) return true;
  removeReceiptTexts(session.tx, session.row.id, removal.before, removal.note);
  const oldest = await oldestLeft(session, removal);
  if (oldest === null) removeWorkingState(session);
  setTextsSince(session, oldest);
  return false;
}
