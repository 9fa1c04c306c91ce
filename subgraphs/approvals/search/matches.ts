// The statement that reads the index. Its cost is a few rows for each block, however common the words are.
import { type Caller, type PageArgs, pastCursor, seesSession } from "../../../schema";
import { raw, sql, type Sql } from "../../../store";
import { BLOCK_SIZE, GROUP_SIZE } from "./bitmaps";
import { lastGroup } from "./groups";
import { ALL_PLACES, placesWith, placesWithAny } from "./postings";

/** How many terms narrow a block before its audiences do, which take more rows to read. */
const TERMS_FIRST = 2;
/** Checking who sees one call costs about as much as reading this many rows. */
const ROWS_PER_CHECK = 8;

const [BLOCK, GROUP] = [raw(`${BLOCK_SIZE}`), raw(`${GROUP_SIZE}`)];
const GROUP_ORDER = { orderBy: ["first_created_at", "first_call_id"], descending: true };
export const CALL_ORDER = { orderBy: ["call.created_at", "call.id"], descending: true };

export interface Search {
  caller: Caller;
  /** Digests that a call must have all of. */
  terms: number[];
  /** Digests of which each call that the caller sees has one. */
  audiences: number[];
  since: Date | "-infinity";
  until: Date | "infinity";
}

/** Selects the first places of the `oldest` and the `newest` group that can hold a call of the page. */
function selectBounds({ caller, since, until }: Search, page: PageArgs): Sql {
  const placeOf = (condition: Sql): Sql =>
    sql`(SELECT first_place FROM (${lastGroup(caller.workspaceId, condition)}) last)`;
  return sql`SELECT coalesce(${placeOf(sql`first_created_at < ${since}`)}, 0) AS oldest,
    ${placeOf(sql`first_created_at < ${until} ${pastCursor(page, GROUP_ORDER)}`)} AS newest`;
}

/** Selects the `bits` of a block's matches, if it has any. It takes a term at a time, until no place is left. */
function selectInBlock({ caller: { workspaceId }, terms, audiences }: Search, block: Sql): Sql {
  const steps = [...terms.slice(0, TERMS_FIRST), null, ...terms.slice(TERMS_FIRST)];
  const term = sql`(${steps}::bigint[])[taken + 1]`;
  return sql`
    WITH RECURSIVE narrowed (taken, bits) AS (
      SELECT 0, ${ALL_PLACES}
      UNION ALL
      SELECT taken + 1, CASE
          WHEN ${term} IS NOT NULL THEN bits & ${placesWith(workspaceId, block, term)}
          WHEN bit_count(bits) < ${Math.ceil(audiences.length / ROWS_PER_CHECK)} THEN bits
          ELSE bits & ${placesWithAny(workspaceId, block, sql`(SELECT ${audiences}::bigint[])::bigint[]`)} END
      FROM narrowed WHERE taken < ${steps.length} AND bit_count(bits) > 0
    )
    SELECT bits FROM narrowed WHERE taken = ${steps.length} AND bit_count(bits) > 0`;
}

/**
 * Selects the calls that are found, newest first and only as they are needed: it walks the blocks, their groups
 * and their calls. Each step needs a row of the one before, so the planner has no other order to choose.
 * OFFSET 0 keeps it from merging two steps.
 */
export function selectMatches(search: Search, page: PageArgs): Sql {
  const { caller, since, until } = search;
  const bitsOfGroup = sql`substring(in_block.bits FROM place % ${BLOCK} + 1 FOR ${GROUP})`;
  return sql`
    SELECT call.* FROM (${selectBounds(search, page)} OFFSET 0) bounds,
      generate_series(newest / ${BLOCK}, oldest / ${BLOCK}, -1) AS number,
      LATERAL (${selectInBlock(search, sql`number`)} OFFSET 0) in_block,
      LATERAL (
        SELECT place, ${bitsOfGroup} AS bits
        FROM generate_series(least(newest, (number + 1) * ${BLOCK} - ${GROUP}), greatest(oldest, number * ${BLOCK}), -${GROUP}) AS place
        WHERE bit_count(${bitsOfGroup}) > 0 OFFSET 0
      ) in_group,
      LATERAL (
        SELECT call_ids FROM search_groups WHERE workspace_id = ${caller.workspaceId} AND first_place = place LIMIT 1
      ) listed,
      LATERAL (
        SELECT call_ids[slot + 1] AS id FROM generate_series(cardinality(call_ids) - 1, 0, -1) AS slot
        WHERE get_bit(in_group.bits, slot) = 1 OFFSET 0
      ) matched,
      LATERAL (
        SELECT id, session_id, turn_id, tool_use_id, tool, summary, verdict, rule, reason, state, approvals_needed, created_at
        FROM calls WHERE id = matched.id LIMIT 1
      ) call
    WHERE call.created_at >= ${since} AND call.created_at < ${until} ${pastCursor(page, CALL_ORDER)}
      AND (SELECT ${seesSession(caller)} FROM sessions WHERE sessions.id = call.session_id)`;
}
