import { wordsOf } from "../../../policy/words";
import {
  audiencesOf,
  countOf,
  DEFAULT_PAGE_SIZE,
  type List,
  MAX_PAGE_SIZE,
  type Page,
  type PageArgs,
  paginate,
  type RequestContext,
} from "../../../schema";
import { raw, sql, type Sql } from "../../../store";
import { catchUp, isBehind } from "./index-calls";
import { CALL_ORDER, type Search, selectMatches } from "./matches";
import { digestOf, facet } from "./terms";
import type { CallFilter, RecordedCall } from "./types";

/** The terms that a call must have all of. Long words come first, as they tend to rule out the most. */
function wantedTerms({ q, userId, agentId, rule, verdict }: CallFilter): string[] {
  const words = [...new Set(wordsOf(q ?? ""))].sort((a, b) => b.length - a.length);
  const facets = [
    userId && facet.creator(userId),
    agentId && facet.agent(agentId),
    rule && facet.rule(rule),
    verdict && facet.verdict(verdict),
  ];
  return [...words, ...facets.filter((term): term is string => Boolean(term))];
}

/** Brings the index up to date, and gives the audiences that the caller is in. */
async function prepare({ store, caller }: RequestContext): Promise<string[]> {
  const { audiences, mustCatchUp } = await store.one<{ audiences: string[]; mustCatchUp: boolean }>(
    sql`SELECT ${audiencesOf(caller)} AS audiences, ${isBehind(caller.workspaceId)} AS must_catch_up`,
  );
  if (mustCatchUp) await catchUp(store, caller.workspaceId);
  return audiences;
}

/** One of two constants that cover the page. With a parameter, PostgreSQL would plan each search anew. */
function limitFor({ first }: PageArgs): Sql {
  return raw(`${((first ?? 0) > DEFAULT_PAGE_SIZE ? MAX_PAGE_SIZE : DEFAULT_PAGE_SIZE) + 1}`);
}

export async function searchCalls(
  ctx: RequestContext,
  page: PageArgs,
  filter: CallFilter,
): Promise<Page<RecordedCall>> {
  const digests = (terms: string[]): number[] => terms.map((term) => digestOf(ctx.caller.workspaceId, term));
  const search: Search = {
    caller: ctx.caller,
    terms: digests(wantedTerms(filter)),
    audiences: digests((await prepare(ctx)).map(facet.audience)),
    since: filter.since ?? "-infinity",
    until: filter.until ?? "infinity",
  };
  const lacksWords = typeof filter.q === "string" && wordsOf(filter.q).length === 0;
  const listOf = (from: PageArgs, limit: Sql): List => ({
    ...CALL_ORDER,
    select: sql`call.*`,
    from: sql`(${selectMatches(search, from)} LIMIT ${limit}) call`,
    where: lacksWords ? sql`false` : sql`true`,
  });
  const found = await paginate<RecordedCall>(ctx, page, listOf(page, limitFor(page)));
  return { ...found, totalCount: () => countOf(ctx, listOf({}, sql`ALL`)) };
}
