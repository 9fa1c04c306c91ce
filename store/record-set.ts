// Any number of rows in one parameter, as a JSON array.
import sql, { raw, type Sql } from "sql-template-tag";
import { snakeCase } from "typeorm/util/StringUtils";
import { jsonText } from "./json-text";

/** The SQL type of each property that is sent. */
export type ColumnTypes<Row> = Partial<Record<keyof Row & string, string>>;

export interface RecordSet<Row> {
  /** Gives the rows, with columns in snake case, and `place_in_set` from 0. Its one parameter is `encode`'s text. */
  select: Sql;
  encode: (rows: Row[]) => string;
}

const wellFormed = (text: string): string => text.toWellFormed();

const arrayText = (items: unknown[]): string =>
  `{${items.map((item) => `"${wellFormed(String(item)).replace(/["\\]/g, "\\$&")}"`).join()}}`;

/** Gives a value as the cell that PostgreSQL reads for its type. */
function encoderFor(type: string): (value: never) => unknown {
  // As text, since PostgreSQL would refuse a NUL inside it while it took the rows apart.
  if (type === "json") return jsonText;
  if (type === "timestamptz") return (date: Date) => date.toISOString();
  if (type === "bytea") return (bytes: Buffer) => `\\x${bytes.toString("hex")}`;
  if (type === "text") return wellFormed;
  return type.endsWith("[]") ? arrayText : (value) => value;
}

const cellAs = (type: string, at: number): string =>
  type === "jsonb" ? `nullif(cells->${at}, 'null')` : `(cells->>${at})::${type}`;

export function recordSet<Row>(types: ColumnTypes<Row>): RecordSet<Row> {
  const columns = (Object.entries(types) as [keyof Row & string, string][]).map(([name, type], at) => ({
    name,
    encode: encoderFor(type),
    selected: `${cellAs(type, at)} AS ${snakeCase(name)}`,
  }));
  // Arrays and not objects, whose keys would take more time to write and read than their values.
  const cellsOf = (row: Row): unknown[] =>
    columns.map(({ name, encode }) => {
      const value = row[name] ?? null;
      return value === null ? null : encode(value as never);
    });
  return {
    select: sql`SELECT ${raw(columns.map(({ selected }) => selected).join())}, place::integer - 1 AS place_in_set
      FROM jsonb_array_elements(${null}) WITH ORDINALITY AS sent (cells, place)`,
    encode: (rows) => JSON.stringify(rows.map(cellsOf)),
  };
}
