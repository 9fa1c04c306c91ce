// Statements that take any number of rows in one parameter. Starting a statement costs the database and the
// driver more than a row does, so concurrent calls that share one cost little more than a single call.
import sql, { raw, type Sql } from "sql-template-tag";
import { snakeCase } from "typeorm/util/StringUtils";
import { jsonText } from "./json-text";
import { describeEntity } from "./columns";

/** The SQL type of each property that is sent. */
export type ColumnTypes<Row> = Partial<Record<keyof Row & string, string>>;

export type SetStatement<Item> = (items: Item[]) => Sql;

/** Finds one row at most for each key, with the key's `placeInSet`. */
export type Lookup<Key, Row> = SetStatement<Key> & { gives?: Row };

/** Gives a value as the text that PostgreSQL reads for its type. */
function encoderFor(type: string): (value: never) => unknown {
  // As text, since PostgreSQL would refuse a NUL inside it while it took the rows apart.
  if (type === "json") return jsonText;
  if (type === "timestamptz") return (date: Date) => date.toISOString();
  if (type === "bytea") return (bytes: Buffer) => `\\x${bytes.toString("hex")}`;
  if (type === "text") return wellFormed;
  if (type === "text[]") return (texts: string[]) => arrayText(texts.map((text) => quoted(wellFormed(text))));
  return type.endsWith("[]") ? arrayText : (value) => value;
}

const wellFormed = (text: string): string => text.toWellFormed();
const quoted = (text: string): string => `"${text.replace(/["\\]/g, "\\$&")}"`;
const arrayText = (items: unknown[]): string => `{${items.join()}}`;

/** Gives a SELECT of the rows, with columns in snake case, and `place_in_set` from 0. */
export function recordSet<Row>(types: ColumnTypes<Row>): SetStatement<Row> {
  const columns = (Object.entries(types) as [keyof Row & string, string][]).map(([name, type], place) => ({
    name,
    encode: encoderFor(type),
    selected: `(cells->>${place})::${type} AS ${snakeCase(name)}`,
  }));
  const selected = raw(columns.map((column) => column.selected).join());
  // Arrays and not objects, whose keys would take more time to write and read than their values.
  const cellsOf = (row: Row): unknown[] =>
    columns.map(({ name, encode }) =>
      row[name] === null || row[name] === undefined ? null : encode(row[name] as never),
    );
  return (rows) => sql`SELECT ${selected}, place::integer - 1 AS place_in_set
    FROM jsonb_array_elements(${JSON.stringify(rows.map(cellsOf))}) WITH ORDINALITY AS sent (cells, place)`;
}

/** `select` reads its key's columns from `wanted`. */
export function lookup<Key, Row>(types: ColumnTypes<Key>, select: Sql): Lookup<Key, Row> {
  const wanted = recordSet(types);
  // The limit keeps the planner from joining whole tables for what it takes to be many keys.
  return (keys) => sql`
    SELECT wanted.place_in_set, found.* FROM (${wanted(keys)} OFFSET 0) wanted, LATERAL (${select} LIMIT 1) found`;
}

/** Inserts every column of an entity. */
export function insertInto<Entity>(entity: new () => Entity): SetStatement<Entity> {
  const { table, types } = describeEntity(entity);
  const columns = raw(Object.keys(types).map(snakeCase).join());
  const rows = recordSet(types as ColumnTypes<Entity>);
  return (entities) =>
    sql`INSERT INTO ${raw(table)} (${columns}) SELECT ${columns} FROM (${rows(entities)}) sent`;
}
