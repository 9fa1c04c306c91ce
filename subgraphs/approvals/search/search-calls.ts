import { wordsOf } from "../../../policy/words";
import {
  countOf,
  idsCoveringSeenSessions,
  type List,
  type Page,
  type PageArgs,
  paginate,
  pastCursor,
  type RequestContext,
  seesSession,
} from "../../../schema";
import { empty, sql, type Sql } from "../../../store";
import { hasWaitingEntries, indexWaitingCalls } from "./entries";
import { digestsOf, facet } from "./terms";
import type { CallFilter, RecordedCall } from "./types";

const RECENT_ENTRIES = 3000;
/** With more than this, asking the index for any of them costs more than it saves. */
const MAX_COVERING_IDS = 48;
/** More can be waiting only after an upgrade, and the sweep sees to those. */
const MAX_BATCHES_FIRST = 5;

const ORDER = { orderBy: ["entry.created_at", "entry.call_id"], descending: true };
const NEWEST_FIRST = sql`ORDER BY entry.created_at DESC, entry.call_id DESC`;

/** The terms that a call must have all of. */
function wantedTerms({ q, userId, agentId, rule, verdict }: CallFilter): string[] {
  const facets = [
    userId && facet.id(userId),
    agentId && facet.id(agentId),
    rule && facet.rule(rule),
    verdict && facet.verdict(verdict),
  ];
  return [...wordsOf(q ?? ""), ...facets.filter((term): term is string => Boolean(term))];
}

/** Brings the index up to date, and gives terms of which each call that the caller sees has one, if they are few. */
async function prepare({ store, caller }: RequestContext): Promise<string[] | null> {
  const { ids, isBehind } = await store.one<{ ids: string[]; isBehind: boolean }>(sql`
    SELECT ARRAY(${idsCoveringSeenSessions(caller)} LIMIT ${MAX_COVERING_IDS + 1}) AS ids,
      ${hasWaitingEntries(caller.workspaceId)} AS is_behind`);
  for (let batch = 0; isBehind && batch < MAX_BATCHES_FIRST; batch++)
    if (!(await indexWaitingCalls(store, caller.workspaceId))) break;
  return ids.length > MAX_COVERING_IDS ? null : ids.map(facet.id);
}

/** Subqueries and not joins, so that sessions and calls are read only for the entries that fill the page. */
function listOf({ caller }: RequestContext, entries: Sql, where: Sql): List {
  return {
    ...ORDER,
    select: sql`calls.*`,
    from: sql`(${entries}) entry LEFT JOIN LATERAL (
      SELECT id, session_id, turn_id, tool_use_id, tool, summary, verdict, rule, reason, state, approvals_needed, created_at
      FROM calls WHERE id = entry.call_id LIMIT 1) calls ON true`,
    where: sql`${where} AND (SELECT ${seesSession(caller)} FROM sessions WHERE sessions.id = entry.session_id)`,
  };
}

/**
 * An index of terms gives its matches in no order, so all must be read, which is slow for common words. But those
 * fill a page from the newest few entries, so these are tried first. The planner cannot make this choice, as it
 * does not know which words go together, and a wrong guess reads the whole table.
 */
export async function searchCalls(
  ctx: RequestContext,
  page: PageArgs,
  filter: CallFilter,
): Promise<Page<RecordedCall>> {
  const { workspaceId } = ctx.caller;
  const { q, since, until } = filter;
  const [wanted, covering] = [wantedTerms(filter), await prepare(ctx)];
  const hasNoWord = typeof q === "string" && wordsOf(q).length === 0;
  const inPeriod = sql`${hasNoWord ? sql`false` : sql`true`}
    ${since ? sql`AND entry.created_at >= ${since}` : empty} ${until ? sql`AND entry.created_at < ${until}` : empty}`;
  const hasTerms = sql`${wanted.length > 0 ? sql`terms @> ${digestsOf(workspaceId, wanted)}::bigint[]` : sql`true`}
    ${covering ? sql`AND terms && ${digestsOf(workspaceId, covering)}::bigint[]` : empty}`;
  const inOrder = (from: Sql): Sql => sql`
    SELECT * FROM search_entries entry WHERE workspace_id = ${workspaceId} AND ${inPeriod} ${from} ${NEWEST_FIRST}`;
  if (wanted.length === 0 && !covering) return paginate(ctx, page, listOf(ctx, inOrder(empty), hasTerms));

  // OFFSET 0 keeps the planner from merging a subquery with what is around it.
  const matches = sql`SELECT call_id, session_id, created_at FROM search_entries WHERE ${hasTerms} OFFSET 0`;
  const all = listOf(
    ctx,
    sql`SELECT * FROM (${matches}) entry WHERE ${inPeriod} ${NEWEST_FIRST} OFFSET 0`,
    sql`true`,
  );
  const recent = listOf(ctx, sql`${inOrder(pastCursor(page, ORDER))} LIMIT ${RECENT_ENTRIES}`, hasTerms);
  const found = await paginate<RecordedCall>(ctx, page, recent);
  return found.pageInfo.hasNextPage
    ? { ...found, totalCount: () => countOf(ctx, all) }
    : paginate(ctx, page, all);
}
