// Any number of rows in one parameter, as delimited text. In JSON, both sides would escape and parse each cell again.
import sql, { raw, type Sql } from "sql-template-tag";
import { snakeCase } from "typeorm/util/StringUtils";
import { jsonText } from "./json-text";

/** The SQL type of each property that is sent. */
export type ColumnTypes<Row> = Partial<Record<keyof Row & string, string>>;

// JSON never holds a bare control character, and `escaped` takes these out of all other text.
const [NULL_CELL, BETWEEN_ROWS, BETWEEN_CELLS] = ["\x1d", "\x1e", "\x1f"];
// eslint-disable-next-line no-control-regex
const TO_ESCAPE = /[\x1d-\x1f\\]/g;

/** As `unistr` reads it. Most text needs nothing, which a search tells sooner than a replacement does. */
const escaped = (text: string): string =>
  text.search(TO_ESCAPE) === -1
    ? text
    : text.replace(TO_ESCAPE, (character) => `\\00${character.charCodeAt(0).toString(16)}`);

const arrayText = (items: unknown[]): string =>
  `{${items.map((item) => `"${String(item).replace(/["\\]/g, "\\$&")}"`).join()}}`;

interface Codec {
  encode: (value: never) => string | number;
  /** The SQL that reads the value back. */
  decoded: string;
}

function codecFor(type: string, cell: string): Codec {
  if (type === "json" || type === "jsonb") return { encode: jsonText, decoded: `${cell}::${type}` };
  // A float holds a time of these centuries to the microsecond.
  if (type === "timestamptz")
    return { encode: (date: Date) => date.getTime() / 1000, decoded: `to_timestamp(${cell}::float8)` };
  if (type === "bytea")
    return { encode: (bytes: Buffer) => bytes.toString("hex"), decoded: `decode(${cell}, 'hex')` };
  if (type === "integer" || type === "boolean") return { encode: Number, decoded: `${cell}::${type}` };
  const asText = type.endsWith("[]") ? arrayText : String;
  return {
    encode: (value) => escaped(asText(value)),
    // An id with an escape in it is malformed either way.
    decoded: `${type.startsWith("text") ? `unistr(${cell})` : cell}::${type}`,
  };
}

const literal = (character: string): Sql => raw(`chr(${character.charCodeAt(0)})`);

export interface RecordSet<Row> {
  /** Gives the rows, with columns in snake case, and `place_in_set` from 0. Its one parameter is `encode`'s text. */
  select: Sql;
  encode: (rows: Row[]) => string;
}

export function recordSet<Row>(types: ColumnTypes<Row>): RecordSet<Row> {
  // A line's first cell is its row's place, so no line is empty.
  const columns = (Object.entries(types) as [keyof Row & string, string][]).map(([name, type], at) => ({
    name,
    ...codecFor(type, `cells[${at + 2}]`),
  }));
  const selected = raw(columns.map(({ name, decoded }) => `${decoded} AS ${snakeCase(name)}`).join());
  const split = sql`string_to_array(line, ${literal(BETWEEN_CELLS)}, ${literal(NULL_CELL)})`;
  const betweenRows = literal(BETWEEN_ROWS);

  function lineOf(row: Row, place: number): string {
    let line = String(place);
    for (const { name, encode } of columns) {
      const value = row[name] ?? null;
      line += BETWEEN_CELLS + (value === null ? NULL_CELL : encode(value as never));
    }
    return line;
  }

  return {
    // With no OFFSET, a line would be split again for each of its cells.
    select: sql`SELECT ${selected}, cells[1]::integer AS place_in_set FROM (
      SELECT ${split} AS cells FROM string_to_table(${null}, ${betweenRows}) line OFFSET 0) sent`,
    encode: (rows) => rows.map(lineOf).join(BETWEEN_ROWS),
  };
}
