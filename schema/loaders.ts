import DataLoader from "dataloader";
import { isUuid, type Sql } from "../store";
import type { RequestContext } from "./context";

/** Gives a statement, or the rows that a repository finds. */
type Select<Row> = (keys: string[], ctx: RequestContext) => Sql | Promise<Row[]>;
type Load<Value> = (ctx: RequestContext, key: string) => Promise<Value>;
type KeyKind = "uuid" | "text";

/** Reads in one statement for all the keys that a request asks for together. `valueOf` is given a key's rows. */
function loader<Row, Value>(
  keyProperty: keyof Row,
  select: Select<Row>,
  keyKind: KeyKind,
  valueOf: (rows: Row[]) => Value,
): Load<Value> {
  async function loadAll(ctx: RequestContext, keys: readonly string[]): Promise<Value[]> {
    const groups = new Map<unknown, Row[]>(keys.map((key) => [key, []]));
    const selected = await select([...keys], ctx);
    for (const row of Array.isArray(selected) ? selected : await ctx.db.rows<Row>(selected))
      groups.get(row[keyProperty])?.push(row);
    return keys.map((key) => valueOf(groups.get(key) ?? []));
  }

  return (ctx, key) => {
    // One malformed id would fail the whole batch.
    if (keyKind === "uuid" && !isUuid(key)) return Promise.resolve(valueOf([]));
    let batch = ctx.loaders.get(select);
    if (!batch) ctx.loaders.set(select, (batch = new DataLoader((keys) => loadAll(ctx, keys))));
    return batch.load(keyKind === "uuid" ? key.toLowerCase() : key) as Promise<Value>;
  };
}

export function listLoader<Row>(
  keyProperty: keyof Row,
  select: Select<Row>,
  keyKind: KeyKind = "uuid",
): Load<Row[]> {
  return loader(keyProperty, select, keyKind, (rows) => rows);
}

/** For a key that has one row at most. */
export function rowLoader<Row>(
  keyProperty: keyof Row,
  select: Select<Row>,
  keyKind: KeyKind = "uuid",
): Load<Row | null> {
  return loader(keyProperty, select, keyKind, ([row]) => row ?? null);
}
