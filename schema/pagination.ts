import type { ClassType } from "type-graphql";
import { z } from "zod";
import { empty, join, raw, sql, type Sql } from "../store";
import { between, Check } from "./checks";
import type { RequestContext } from "./context";
import { ArgsType, Field, Int, ObjectType, OPTIONAL, Shareable } from "./decorators";
import { invalid } from "./errors";
import { listLoader, rowLoader } from "./loaders";

export const DEFAULT_PAGE_SIZE = 50;
export const MAX_PAGE_SIZE = 100;

@ArgsType()
export class PageArgs {
  @Field(
    () => Int,
    `How many to return: ${DEFAULT_PAGE_SIZE} by default, and ${MAX_PAGE_SIZE} at most.`,
    OPTIONAL,
  )
  @Check(between(1, MAX_PAGE_SIZE))
  first?: number | null;

  @Field(() => String, "The cursor after which to go on.", OPTIONAL)
  after?: string | null;
}

@ObjectType("Where a page lies in its list.")
@Shareable()
class PageInfo {
  @Field(() => Boolean, "Whether more follow.")
  hasNextPage!: boolean;

  @Field(() => Boolean, "Whether this page began after a cursor.")
  hasPreviousPage!: boolean;

  @Field(() => String, "The first item's cursor.", OPTIONAL)
  startCursor!: string | null;

  @Field(() => String, "The last item's cursor.", OPTIONAL)
  endCursor!: string | null;

  @Field(() => String, "`endCursor` while more follow, and null at the end.", OPTIONAL)
  nextCursor!: string | null;
}

export interface Page<Node> {
  nodes: Node[];
  edges: { node: Node; cursor: string }[];
  pageInfo: PageInfo;
  totalCount: () => Promise<number>;
}

/** The Relay connection type for a node type. Call it once for each. */
export function connectionOf(node: ClassType, name: string = node.name): ClassType {
  @ObjectType(`One ${name} in a list.`, { name: `${name}Edge` })
  class Edge {
    @Field(() => node, "The item.")
    node!: object;

    @Field(() => String, "Pass it as `after` to go on from this item.")
    cursor!: string;
  }

  @ObjectType(`A page of ${name} items.`, { name: `${name}Connection` })
  class Connection {
    @Field(() => [node], "The items.")
    nodes!: object[];

    @Field(() => [Edge], "The items, with their cursors.")
    edges!: Edge[];

    @Field(() => PageInfo, "Where this page lies.")
    pageInfo!: PageInfo;

    @Field(() => Int, "How many items the whole list has, of those that the caller sees.")
    totalCount!: number;
  }
  return Connection;
}

export interface List {
  select: Sql;
  from: Sql;
  where: Sql;
  /** Columns that together are unique, such as `["teams.created_at", "teams.id"]`. */
  orderBy: string[];
  descending?: boolean;
}

const sizeOf = ({ first }: PageArgs): number => first ?? DEFAULT_PAGE_SIZE;

const badCursor = (): Error => invalid({ path: "after", message: "is not a cursor of this list" });

function decodeCursor(cursor: string, length: number): string[] {
  try {
    return z
      .array(z.string())
      .length(length)
      .parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch {
    throw badCursor();
  }
}

/** `sortKey` is a JSON array of texts. */
type Sorted<Node> = Node & { sortKey: string };

function ordering({ orderBy, descending }: List): Sql {
  return raw(orderBy.map((column) => (descending ? `${column} DESC` : column)).join());
}

/** Starts with AND, or is empty on the first page. */
export function pastCursor(
  { after }: PageArgs,
  { orderBy, descending }: Pick<List, "orderBy" | "descending">,
): Sql {
  if (typeof after !== "string") return empty;
  return sql`AND (${raw(orderBy.join())}) ${raw(descending ? "<" : ">")} (${join(decodeCursor(after, orderBy.length))})`;
}

/** Selects one row more than the page holds, to tell whether more follow. */
function selectPage(list: List, size: number | Sql, args: PageArgs): Sql {
  const { select, from, where, orderBy } = list;
  return sql`SELECT ${select}, to_json(ARRAY[${raw(orderBy.map((column) => `${column}::text`).join())}])::text AS sort_key
    FROM ${from} WHERE (${where}) ${pastCursor(args, list)} ORDER BY ${ordering(list)} LIMIT ${size} + 1`;
}

function selectCount({ from, where }: List): Sql {
  return sql`SELECT count(*)::int FROM ${from} WHERE ${where}`;
}

export async function countOf({ store }: RequestContext, list: List): Promise<number> {
  return (await store.one<{ count: number }>(selectCount(list))).count;
}

/** A cursor holds only the sort key of an item that the caller saw, so it gives away nothing. */
function pageOf<Node>(rows: Sorted<Node>[], args: PageArgs, totalCount: () => Promise<number>): Page<Node> {
  const nodes = rows.slice(0, sizeOf(args));
  const edges = nodes.map((node) => ({
    node,
    cursor: Buffer.from(node.sortKey).toString("base64url"),
  }));
  const hasNextPage = rows.length > nodes.length;
  const endCursor = edges.at(-1)?.cursor ?? null;
  const pageInfo = {
    hasNextPage,
    hasPreviousPage: typeof args.after === "string",
    startCursor: edges[0]?.cursor ?? null,
    endCursor,
    nextCursor: hasNextPage ? endCursor : null,
  };
  return { nodes, edges, pageInfo, totalCount };
}

export async function paginate<Node>(ctx: RequestContext, args: PageArgs, list: List): Promise<Page<Node>> {
  const rows = await ctx.store
    .rows<Sorted<Node>>(selectPage(list, sizeOf(args), args))
    .catch((error: { code?: string }) => {
      const isMalformedValue = error.code?.startsWith("22");
      throw args.after && isMalformedValue ? badCursor() : error;
    });
  return pageOf(rows, args, () => countOf(ctx, list));
}

/**
 * As `paginate`, for a list inside each item of another list: their first pages come in one statement.
 * The list must select the columns that it is ordered by, and name them without their table.
 */
export function pageLoader<Node>(
  listOf: (parentId: string | Sql) => List,
): (ctx: RequestContext, parentId: string, args: PageArgs) => Promise<Page<Node>> {
  const list = listOf(sql`split_part(page_key, ' ', 1)::uuid`);
  const firstPage = selectPage(list, sql`split_part(page_key, ' ', 2)::int`, {});
  const forEach = (keys: string[], select: Sql): Sql =>
    sql`SELECT * FROM unnest(${keys}::text[]) page_key, LATERAL (${select}) page`;
  const loadRows = listLoader<Sorted<Node> & { pageKey: string }>(
    "pageKey",
    (keys) => sql`${forEach(keys, firstPage)} ORDER BY ${ordering(list)}`,
    "text",
  );
  const loadCount = rowLoader<{ pageKey: string; count: number }>(
    "pageKey",
    (keys) => forEach(keys, selectCount(list)),
    "text",
  );
  return async (ctx, parentId, args) => {
    if (typeof args.after === "string") return paginate(ctx, args, listOf(parentId));
    const key = `${parentId} ${sizeOf(args)}`;
    return pageOf<Node>(await loadRows(ctx, key), args, async () => (await loadCount(ctx, key))?.count ?? 0);
  };
}

/** Matches rows where any of the columns contains the text, in any letter case. A blank text matches all. */
export function contains(text: string | null | undefined, ...columns: string[]): Sql {
  const wanted = text?.trim();
  if (!wanted) return sql`true`;
  return join(
    columns.map((column) => sql`strpos(lower(${raw(column)}), lower(${wanted})) > 0`),
    " OR ",
    "(",
    ")",
  );
}
