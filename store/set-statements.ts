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

function encode(value: unknown, type: string): unknown {
  // As text, since PostgreSQL would refuse a NUL inside it while it took the rows apart.
  if (type === "json") return jsonText(value);
  if (type === "bytea") return `\\x${(value as Buffer).toString("hex")}`;
  if (type === "text[]") return (value as string[]).map((text) => text.toWellFormed());
  return typeof value === "string" ? value.toWellFormed() : value;
}

/** Gives a SELECT of the rows, with columns in snake case. */
export function recordSet<Row>(types: ColumnTypes<Row>): SetStatement<Row> {
  const columns = Object.entries(types) as [keyof Row & string, string][];
  const selected = raw(columns.map(([name, type]) => `"${name}"::${type} AS ${snakeCase(name)}`).join());
  const sent = raw(columns.map(([name, type]) => `"${name}" ${type === "json" ? "text" : type}`).join());
  return (rows) => {
    const records = rows.map((row) => {
      const record: Record<string, unknown> = {};
      for (const [name, type] of columns) {
        const value = row[name];
        if (value !== null && value !== undefined) record[name] = encode(value, type);
      }
      return record;
    });
    return sql`SELECT ${selected} FROM json_to_recordset(${JSON.stringify(records)}) AS sent (${sent})`;
  };
}

/** `select` reads its key's columns from `wanted`. */
export function lookup<Key, Row>(types: ColumnTypes<Key>, select: Sql): Lookup<Key, Row> {
  const wanted = recordSet<Record<string, unknown>>({ ...types, placeInSet: "integer" });
  // The limit keeps the planner from joining whole tables for what it takes to be many keys.
  return (keys) => sql`
    SELECT wanted.place_in_set, found.* FROM (${wanted(keys.map((key, placeInSet) => ({ ...key, placeInSet })))}) wanted,
      LATERAL (${select} LIMIT 1) found`;
}

/** Inserts every column of an entity. */
export function insertInto<Entity>(entity: new () => Entity): SetStatement<Entity> {
  const { table, types } = describeEntity(entity);
  const into = raw(`${table} (${Object.keys(types).map(snakeCase).join()})`);
  const rows = recordSet(types as ColumnTypes<Entity>);
  return (entities) => sql`INSERT INTO ${into} ${rows(entities)}`;
}
