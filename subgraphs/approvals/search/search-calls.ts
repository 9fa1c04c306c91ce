import { wordsOf } from "../../../policy/words";
import {
  countOf,
  DEFAULT_PAGE_SIZE,
  idsCoveringSeenSessions,
  type List,
  type Page,
  type PageArgs,
  paginate,
  pastCursor,
  type RequestContext,
  seesSession,
} from "../../../schema";
import { empty, join, sql, type Sql } from "../../../store";
import { hasWaitingEntries, indexWaitingCalls } from "./entries";
import { digestsOf, facet } from "./terms";
import type { CallFilter, RecordedCall } from "./types";

/** How many of the newest entries are read in order. */
const SHORT_SCAN = 2000;
const LONG_SCAN = 20_000;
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
function listOf({ caller }: RequestContext, entries: Sql, where: Sql = sql`true`): List {
  return {
    ...ORDER,
    select: sql`calls.*`,
    from: sql`(${entries}) entry LEFT JOIN LATERAL (
      SELECT id, session_id, turn_id, tool_use_id, tool, summary, verdict, rule, reason, state, approvals_needed, created_at
      FROM calls WHERE id = entry.call_id LIMIT 1) calls ON true`,
    where: sql`${where} AND (SELECT ${seesSession(caller)} FROM sessions WHERE sessions.id = entry.session_id)`,
  };
}

function inPeriod({ since, until }: CallFilter): Sql {
  return sql`true ${since ? sql`AND entry.created_at >= ${since}` : empty}
    ${until ? sql`AND entry.created_at < ${until}` : empty}`;
}

function newestEntries({ caller }: RequestContext, filter: CallFilter, more: Sql = empty): Sql {
  return sql`SELECT * FROM search_entries entry
    WHERE workspace_id = ${caller.workspaceId} AND ${inPeriod(filter)} ${more} ${NEWEST_FIRST}`;
}

async function isShortPeriod(ctx: RequestContext, filter: CallFilter): Promise<boolean> {
  if (!filter.since && !filter.until) return false;
  return !(await ctx.store.first(
    sql`SELECT FROM (${newestEntries(ctx, filter)} OFFSET ${LONG_SCAN} LIMIT 1) beyond`,
  ));
}

/** OFFSET 0 keeps the planner from merging a subquery with what is around it. */
function allMatches(ctx: RequestContext, filter: CallFilter, hasTerms: Sql): List {
  const matches = sql`SELECT call_id, session_id, created_at FROM search_entries WHERE ${hasTerms} OFFSET 0`;
  return listOf(
    ctx,
    sql`SELECT * FROM (${matches}) entry WHERE ${inPeriod(filter)} ${NEWEST_FIRST} OFFSET 0`,
  );
}

/**
 * An index of terms gives its matches in no order, so all must be read, which is slow for common words. But those
 * fill a page from the newest few entries, so these are scanned first. The planner cannot make this choice, as it
 * does not know which words go together, and a wrong guess reads the whole table.
 */
async function findByTerms(
  ctx: RequestContext,
  page: PageArgs,
  filter: CallFilter,
  hasTerms: Sql,
): Promise<Page<RecordedCall>> {
  const all = allMatches(ctx, filter, hasTerms);
  async function scan(entries: number): Promise<Page<RecordedCall>> {
    const newest = sql`${newestEntries(ctx, filter, pastCursor(page, ORDER))} LIMIT ${entries}`;
    const found = await paginate<RecordedCall>(ctx, page, listOf(ctx, newest, hasTerms));
    return { ...found, totalCount: () => countOf(ctx, all) };
  }

  if (await isShortPeriod(ctx, filter)) return scan(LONG_SCAN);
  let found = await scan(SHORT_SCAN);
  const wouldFill = (found.nodes.length * LONG_SCAN) / SHORT_SCAN > (page.first ?? DEFAULT_PAGE_SIZE);
  if (!found.pageInfo.hasNextPage && wouldFill) found = await scan(LONG_SCAN);
  return found.pageInfo.hasNextPage ? found : paginate(ctx, page, all);
}

export async function searchCalls(
  ctx: RequestContext,
  page: PageArgs,
  filter: CallFilter,
): Promise<Page<RecordedCall>> {
  const everyEntry = (where?: Sql): List => listOf(ctx, newestEntries(ctx, filter), where);
  if (typeof filter.q === "string" && wordsOf(filter.q).length === 0)
    return paginate(ctx, page, everyEntry(sql`false`));
  const [wanted, covering] = [wantedTerms(filter), await prepare(ctx)];
  const digests = (terms: string[]): Sql => sql`${digestsOf(ctx.caller.workspaceId, terms)}::bigint[]`;
  const conditions = [
    ...(wanted.length > 0 ? [sql`terms @> ${digests(wanted)}`] : []),
    ...(covering ? [sql`terms && ${digests(covering)}`] : []),
  ];
  if (conditions.length === 0) return paginate(ctx, page, everyEntry());
  return findByTerms(ctx, page, filter, join(conditions, " AND "));
}
