import { type ClientBase, type FieldDef, Query, types } from "pg";
import type { Sql } from "sql-template-tag";

export type Row = Record<string, unknown>;

// Each connection keeps every named statement, so their number has a bound.
const MAX_PREPARED_STATEMENTS = 1000;
const statementNames = new Map<string, string>();

function statementName(text: string): string | undefined {
  if (!statementNames.has(text) && statementNames.size < MAX_PREPARED_STATEMENTS) {
    statementNames.set(text, `s${statementNames.size}`);
  }
  return statementNames.get(text);
}

const propertyNames = new Map<string, string>();

function propertyName(column: string): string {
  let name = propertyNames.get(column);
  if (name === undefined) {
    name = column.replace(/_([a-z0-9])/g, (_, letter: string) => letter.toUpperCase());
    propertyNames.set(column, name);
  }
  return name;
}

/** Builds its own rows, as the driver's cost more for each column than the gate's statements do for each row. */
class RowQuery extends Query {
  readonly name: string | undefined;
  readonly found: Row[] = [];
  private fields: FieldDef[] = [];
  private columns?: { name: string; parse: (text: string) => unknown }[];
  private blank?: Row;

  constructor({ text, values }: Sql, done: (error: Error | undefined) => void) {
    super(text, values, done);
    this.name = statementName(text);
  }

  handleRowDescription({ fields }: { fields: FieldDef[] }): void {
    this.fields = fields;
  }

  handleDataRow({ fields: cells }: { fields: (string | null)[] }): void {
    this.columns ??= this.fields.map(({ name, dataTypeID }) => ({
      name: propertyName(name),
      parse: types.getTypeParser(dataTypeID),
    }));
    // A row that grew key by key would become a hash table, which is slow to read and to copy.
    const row = { ...(this.blank ??= Object.fromEntries(this.columns.map(({ name }) => [name, null]))) };
    this.columns.forEach(({ name, parse }, place) => {
      const cell = cells[place] ?? null;
      row[name] = cell === null ? null : parse(cell);
    });
    this.found.push(row);
  }
}

/** Runs SQL as a prepared statement. Its rows have camelCase keys. */
export function queryRows(client: ClientBase, statement: Sql): Promise<Row[]> {
  return new Promise((resolve, reject) => {
    const query = new RowQuery(statement, (error) => (error ? reject(error) : resolve(query.found)));
    client.query(query);
  });
}
