// Which places have which term: the rows of `search_terms`.
import { raw, sql, type Sql, type Transaction } from "../../../store";
import { bitmapsOf, BLOCK_SIZE, wholeBits } from "./bitmaps";

const BLOCK_BITS = raw(`bit(${BLOCK_SIZE})`);

/** A row's bitmap, with the zeros at its ends put back. */
const whole = (row: Sql): Sql => sql`(${row}.bits::${BLOCK_BITS} >> ${row}.skipped)`;
const endOf = (row: Sql): Sql => sql`${row}.skipped + length(${row}.bits)`;
const fromBlock = (workspaceId: string, block: Sql): Sql =>
  sql`FROM search_terms WHERE workspace_id = ${workspaceId} AND block = ${block}`;
const [stored, added] = [sql`search_terms`, sql`excluded`];

/** `postings` is as `postingsOf` gives it. */
export function addTerms(tx: Transaction, workspaceId: string, postings: string): void {
  const skipped = sql`least(${stored}.skipped, ${added}.skipped)`;
  tx.enqueue(sql`
    INSERT INTO search_terms (workspace_id, term, block, skipped, bits)
    SELECT ${workspaceId}, * FROM json_to_recordset(${postings}) AS sent (term bigint, run integer, skipped smallint, bits bit varying)
    ON CONFLICT (workspace_id, block, term) DO UPDATE SET skipped = ${skipped},
      bits = substring(${whole(stored)} | ${whole(added)}
        FROM ${skipped} + 1 FOR greatest(${endOf(stored)}, ${endOf(added)}) - ${skipped})`);
}

/** Nothing lists a call's terms, so this reads all of `which` in its block. A term that no call has any more goes. */
export function removeTerms(
  tx: Transaction,
  workspaceId: string,
  places: number[],
  which: Sql = sql`true`,
): void {
  for (const bitmap of bitmapsOf(places, BLOCK_SIZE)) {
    const inBlock = sql`workspace_id = ${workspaceId} AND block = ${bitmap.run} AND ${which}`;
    const removed = wholeBits(bitmap, BLOCK_SIZE);
    const left = sql`bits & ~substring(${removed}::bit varying FROM skipped + 1 FOR length(bits))`;
    tx.enqueue(sql`DELETE FROM search_terms WHERE ${inBlock} AND bit_count(${left}) = 0`);
    tx.enqueue(sql`UPDATE search_terms SET bits = ${left} WHERE ${inBlock} AND bits <> (${left})`);
  }
}

export const ALL_PLACES = sql`~0::${BLOCK_BITS}`;

/** The bitmap of a block's places that have this term, or null if there are none. */
export function placesWith(workspaceId: string, block: Sql, term: Sql): Sql {
  return sql`(SELECT ${whole(stored)} ${fromBlock(workspaceId, block)} AND term = ${term})`;
}

/** Likewise, of those that have any of these terms. */
export function placesWithAny(workspaceId: string, block: Sql, terms: Sql): Sql {
  return sql`(SELECT bit_or(${whole(stored)}) ${fromBlock(workspaceId, block)} AND term = ANY(${terms}))`;
}
