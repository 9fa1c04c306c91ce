// Which call is at which place, and which calls wait to have their terms added.
import { sql, type Sql, type Transaction } from "../../../store";
import { bitmapsOf, GROUP_SIZE, wholeBits } from "./bitmaps";

/** Holds for a row of `search_groups` in which a call waits. An index has these. */
export const hasWaiting = sql`bit_count(waiting) > 0`;

/** Selects the `id`, `place` and `slot`, from 0, of each call in a row of `search_groups`. */
export const callsOfGroup = sql`
  SELECT id, first_place + number::int - 1 AS place, number::int - 1 AS slot
  FROM unnest(call_ids) WITH ORDINALITY AS listed (id, number)`;

/** Selects the newest of a workspace's groups for which a condition on its first call holds. */
export function lastGroup(workspaceId: string, condition: Sql): Sql {
  return sql`SELECT first_place, call_ids FROM search_groups WHERE workspace_id = ${workspaceId} AND ${condition}
    ORDER BY first_created_at DESC, first_call_id DESC LIMIT 1`;
}

export interface Located {
  id: string;
  /** Null for a call that has none yet. */
  place: number | null;
  /** The first place of the group that it belongs in. */
  groupPlace: number;
  sessionId: string;
  isReshared: boolean;
}

/** `queued` is a statement that gives rows of `search_queue`. */
export function locate(tx: Transaction, workspaceId: string, queued: Sql): Promise<Located[]> {
  return tx.rows(sql`
    WITH wanted AS (${queued})
    SELECT id, session_id, is_reshared, first_place + array_position(call_ids, id) - 1 AS place, coalesce(first_place, 0) AS group_place
    FROM wanted CROSS JOIN LATERAL (SELECT id, session_id, created_at FROM calls WHERE id = call_id LIMIT 1) call
      LEFT JOIN LATERAL (${lastGroup(workspaceId, sql`(first_created_at, first_call_id) <= (created_at, id)`)}) home ON true`);
}

export interface Move {
  place: number;
  /** Null for a new call. */
  oldPlace: number | null;
}

/** Calls commit a little out of order, so one may go before a few that have their places, and those move up. */
export async function placeCalls(tx: Transaction, workspaceId: string, calls: Located[]): Promise<Move[]> {
  if (calls.length === 0) return [];
  const from = Math.min(...calls.map(({ groupPlace }) => groupPlace));
  return tx.rows(sql`
    WITH tail AS (
      SELECT id, place AS old_place FROM search_groups, LATERAL (${callsOfGroup}) placed
      WHERE workspace_id = ${workspaceId} AND first_place >= ${from}
      UNION SELECT unnest(${calls.map(({ id }) => id)}::uuid[]), NULL
    ), ordered AS (
      SELECT tail.*, created_at, ${from} + row_number() OVER (ORDER BY created_at, id)::int - 1 AS place
      FROM tail, LATERAL (SELECT created_at FROM calls WHERE id = tail.id LIMIT 1) call
    ), saved AS (
      INSERT INTO search_groups (workspace_id, first_place, first_created_at, first_call_id, call_ids)
      SELECT ${workspaceId}, min(place), min(created_at), (array_agg(id ORDER BY place))[1], array_agg(id ORDER BY place)
      FROM ordered GROUP BY place / ${GROUP_SIZE}
      ON CONFLICT (workspace_id, first_place) DO UPDATE
      SET first_created_at = excluded.first_created_at, first_call_id = excluded.first_call_id, call_ids = excluded.call_ids
    )
    SELECT place, old_place FROM ordered WHERE place IS DISTINCT FROM old_place`);
}

export function setWaiting(tx: Transaction, workspaceId: string, places: number[], waits: boolean): void {
  const bitmaps = bitmapsOf(places, GROUP_SIZE);
  if (bitmaps.length === 0) return;
  const firsts = sql`${bitmaps.map(({ run }) => run * GROUP_SIZE)}::int[]`;
  const changes = bitmaps.map((bitmap) => wholeBits(bitmap, GROUP_SIZE));
  const changed = sql`(${changes}::bit varying[])[array_position(${firsts}, first_place)]`;
  tx.enqueue(sql`
    UPDATE search_groups SET waiting = ${waits ? sql`waiting | ${changed}` : sql`waiting & ~${changed}`}
    WHERE workspace_id = ${workspaceId} AND first_place = ANY(${firsts})`);
}
