// The driver asks for a statement's columns at each run, and builds its rows slowly. For the gate's short
// statements that costs more than running them.
import { compileFunction } from "node:vm";
import { type ClientBase, type Connection, type FieldDef, Query, types } from "pg";
import { prepareValue } from "pg/lib/utils";
import type { Sql } from "sql-template-tag";

export type Statement = Pick<Sql, "text" | "values">;
export type Row = Record<string, unknown>;

// Each connection keeps every named statement, so their number has a bound.
const MAX_PREPARED_STATEMENTS = 1000;
const statementNames = new Map<string, string>();

/** The empty name is that of a statement which is not kept. */
function statementName(text: string): string {
  let name = statementNames.get(text);
  if (name === undefined && statementNames.size < MAX_PREPARED_STATEMENTS)
    statementNames.set(text, (name = `s${statementNames.size}`));
  return name ?? "";
}

type BuildRow = (cells: (string | null)[]) => Row;

const parseTime = (text: string): Date => new Date(text);

/** A row is one object literal. Built key by key, it would be slow to make, and a wide one slow to read. */
function rowBuilder(fields: FieldDef[]): BuildRow {
  const parsers = fields.map(({ dataTypeID }) =>
    dataTypeID === types.builtins.TIMESTAMPTZ ? parseTime : types.getTypeParser(dataTypeID),
  );
  const properties = fields.map(({ name }, at) => {
    const key = name.replace(/_([a-z0-9])/g, (_, letter: string) => letter.toUpperCase());
    return `${JSON.stringify(key)}: cells[${at}] === null ? null : parsers[${at}](cells[${at}])`;
  });
  return compileFunction(`return (cells) => ({ ${properties.join()} })`, ["parsers"])(parsers) as BuildRow;
}

const NO_COLUMNS = rowBuilder([]);

/** The statements that a connection has run, by name. */
type Prepared = Map<string, BuildRow>;
const preparedOn = new WeakMap<ClientBase, Prepared>();

class RowQuery extends Query {
  private readonly found: Row[] = [];
  private buildRow = NO_COLUMNS;

  constructor(
    private readonly prepared: Prepared,
    private readonly statement: { text: string; name: string; values: (Buffer | string | null)[] },
    resolve: (rows: Row[]) => void,
    reject: (error: Error) => void,
  ) {
    super(statement.text, (error) => {
      if (error) {
        // It may have failed since its table has new columns.
        prepared.delete(statement.name);
        return reject(error);
      }
      if (statement.name) prepared.set(statement.name, this.buildRow);
      resolve(this.found);
    });
  }

  requiresPreparation(): boolean {
    return true;
  }

  prepare(connection: Connection): void {
    const { text, name, values } = this.statement;
    const known = this.prepared.get(name);
    this.buildRow = known ?? NO_COLUMNS;
    if (!known) {
      // It may be there all the same, from a run that failed or is still under way.
      connection.close({ type: "S", name }, true);
      connection.parse({ text, name, types: [] }, true);
    }
    connection.bind({ statement: name, values }, true);
    if (!known) connection.describe({ type: "P" }, true);
    connection.execute(null, true);
    connection.sync();
  }

  handleRowDescription({ fields }: { fields: FieldDef[] }): void {
    this.buildRow = rowBuilder(fields);
  }

  handleDataRow({ fields }: { fields: (string | null)[] }): void {
    this.found.push(this.buildRow(fields));
  }
}

/** Runs SQL as a prepared statement. Its rows have camelCase keys. It throws at once for a value that cannot be sent. */
export function queryRows(client: ClientBase, { text, values }: Statement): Promise<Row[]> {
  const statement = { text, name: statementName(text), values: values.map((value) => prepareValue(value)) };
  const prepared = preparedOn.get(client) ?? new Map<string, BuildRow>();
  preparedOn.set(client, prepared);
  return new Promise((resolve, reject) => client.query(new RowQuery(prepared, statement, resolve, reject)));
}
