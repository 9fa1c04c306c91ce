import DataLoader from "dataloader";
import { isUuid, type Sql } from "../store";
import type { RequestContext } from "./context";

/** Gives a statement, or the rows that a repository finds. */
type Select<Row> = (keys: string[], ctx: RequestContext) => Sql | Promise<Row[]>;
type KeyKind = "uuid" | "text";

export interface Load<Value> {
  (ctx: RequestContext, key: string): Promise<Value>;
  /** Gives a key the value that another statement of this request has read for it. */
  prime: (ctx: RequestContext, key: string, value: Value) => void;
}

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

  function batchOf(ctx: RequestContext): DataLoader<string, unknown> {
    let batch = ctx.loaders.get(select);
    if (!batch) ctx.loaders.set(select, (batch = new DataLoader((keys) => loadAll(ctx, keys))));
    return batch;
  }

  const load: Load<Value> = (ctx, key) => {
    // One malformed id would fail the whole batch.
    if (keyKind === "uuid" && !isUuid(key)) return Promise.resolve(valueOf([]));
    return batchOf(ctx).load(keyKind === "uuid" ? key.toLowerCase() : key) as Promise<Value>;
  };
  load.prime = (ctx, key, value) => void batchOf(ctx).prime(key, value);
  return load;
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
  return loader(keyProperty, select, keyKind, ([row]): Row | null => row ?? null);
}
