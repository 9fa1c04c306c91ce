// Statements that take any number of rows in one parameter. Starting a statement costs the database and the
// driver more than a row does, so concurrent calls that share one cost little more than a single call.
import sql, { raw, type Sql } from "sql-template-tag";
import { snakeCase } from "typeorm/util/StringUtils";
import { describeEntity } from "./columns";
import { type ColumnTypes, recordSet } from "./record-set";
import type { Statement } from "./row-query";

export type SetStatement<Item> = (items: Item[]) => Statement;

/** Finds one row at most for each key, with the key's `placeInSet`. */
export type Lookup<Key, Row> = SetStatement<Key> & { gives?: Row };

/** `around` makes the statement of a SELECT of the items. */
export function setStatement<Item>(
  types: ColumnTypes<Item>,
  around: (items: Sql) => Sql,
): SetStatement<Item> {
  const { select, encode } = recordSet(types);
  const { text, values } = around(select);
  if (values.length !== 1) throw new Error(`Its items must be the only parameter of: ${text}`);
  return (items) => ({ text, values: [encode(items)] });
}

/** `select` reads its key's columns from `wanted`. */
export function lookup<Key, Row>(types: ColumnTypes<Key>, select: Sql): Lookup<Key, Row> {
  // The limit keeps the planner from joining whole tables for what it takes to be many keys.
  return setStatement(
    types,
    (keys) => sql`
      SELECT wanted.place_in_set, found.* FROM (${keys} OFFSET 0) wanted, LATERAL (${select} LIMIT 1) found`,
  );
}

/** Inserts every column of an entity. */
export function insertInto<Entity>(entity: new () => Entity): SetStatement<Entity> {
  const { table, types } = describeEntity(entity);
  const columns = raw(Object.keys(types).map(snakeCase).join());
  return setStatement(
    types as ColumnTypes<Entity>,
    (rows) => sql`INSERT INTO ${raw(table)} (${columns}) SELECT ${columns} FROM (${rows}) sent`,
  );
}
