import DataLoader from "dataloader";
import { isUuid, type Sql } from "../store";
import type { RequestContext } from "./context";

/** Gives a statement, or the rows that a repository finds. */
type Select<Row> = (keys: string[], ctx: RequestContext) => Sql | Promise<Row[]>;
type Load<Value> = (ctx: RequestContext, key: string) => Promise<Value>;
type KeyKind = "uuid" | "text";

/** Loads the rows for a key, in one statement for all the keys that a request asks for together. */
export function listLoader<Row>(
  keyProperty: keyof Row,
  select: Select<Row>,
  keyKind: KeyKind = "uuid",
): Load<Row[]> {
  async function loadAll(ctx: RequestContext, keys: readonly string[]): Promise<Row[][]> {
    const groups = new Map<unknown, Row[]>(keys.map((key) => [key, []]));
    const selected = await select([...keys], ctx);
    for (const row of Array.isArray(selected) ? selected : await ctx.db.rows<Row>(selected))
      groups.get(row[keyProperty])?.push(row);
    return keys.map((key) => groups.get(key) ?? []);
  }

  return (ctx, key) => {
    // One malformed id would fail the whole batch.
    if (keyKind === "uuid" && !isUuid(key)) return Promise.resolve([]);
    let loader = ctx.loaders.get(select);
    if (!loader) ctx.loaders.set(select, (loader = new DataLoader((keys) => loadAll(ctx, keys))));
    return loader.load(keyKind === "uuid" ? key.toLowerCase() : key) as Promise<Row[]>;
  };
}

/** As `listLoader`, for a key that has one row at most. */
export function rowLoader<Row>(
  keyProperty: keyof Row,
  select: Select<Row>,
  keyKind?: KeyKind,
): Load<Row | null> {
  const load = listLoader<Row>(keyProperty, select, keyKind);
  return async (ctx, key) => (await load(ctx, key))[0] ?? null;
}
