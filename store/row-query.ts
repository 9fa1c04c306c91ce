// The driver describes a statement at each run, ends each with a Sync that makes the database answer at once, and
// builds rows slowly. For the gate's short statements that costs more than running them.
import { type ClientBase, type Connection, type FieldDef, Query, types } from "pg";
import { prepareValue } from "pg/lib/utils";
import type { Sql } from "sql-template-tag";

export type Row = Record<string, unknown>;

// Each connection keeps every named statement, so their number has a bound.
const MAX_PREPARED_STATEMENTS = 1000;
const statementNames = new Map<string, string>();

function statementName(text: string): string | undefined {
  let name = statementNames.get(text);
  if (name === undefined && statementNames.size < MAX_PREPARED_STATEMENTS)
    statementNames.set(text, (name = `s${statementNames.size}`));
  return name;
}

type BuildRow = (cells: (string | null)[]) => Row;

function rowBuilder(fields: FieldDef[]): BuildRow {
  const columns = fields.map(({ name, dataTypeID }) => ({
    name: name.replace(/_([a-z0-9])/g, (_, letter: string) => letter.toUpperCase()),
    parse: types.getTypeParser(dataTypeID),
  }));
  // A row that grew key by key would become a hash table, which is slow to read and to copy.
  const blank: Row = Object.fromEntries(columns.map(({ name }) => [name, null]));
  return (cells) => {
    const row = { ...blank };
    columns.forEach(({ name, parse }, place) => {
      const cell = cells[place] ?? null;
      row[name] = cell === null ? null : parse(cell);
    });
    return row;
  };
}

const NO_COLUMNS = rowBuilder([]);

/** The statements that each connection has prepared, by name. */
const preparedOn = new WeakMap<ClientBase, Map<string, BuildRow>>();

export interface Outcome {
  rows: Row[];
  /** As PostgreSQL names what it did, such as `COMMIT`. */
  command: string;
}

interface Run {
  text: string;
  name: string | undefined;
  values: (Buffer | string | null)[];
  buildRow?: BuildRow;
  outcome: Outcome;
}

/** Prepared statements that leave in one write and are answered in one. If one fails, all do. */
export class RowQuery extends Query {
  private readonly runs: Run[] = [];
  private readonly prepared: Map<string, BuildRow>;
  private readonly answered: Promise<void>;
  private finished = 0;

  constructor(client: ClientBase) {
    let done!: (error: Error | undefined) => void;
    const answered = new Promise<void>((resolve, reject) => {
      done = (error) => (error ? reject(error) : resolve());
    });
    super("", done);
    this.answered = answered;
    this.prepared = preparedOn.get(client) ?? new Map();
    preparedOn.set(client, this.prepared);
  }

  add({ text, values }: Sql): Promise<Outcome> {
    const outcome = { rows: [], command: "" };
    this.runs.push({
      text,
      name: statementName(text),
      values: values.map((value) => prepareValue(value)),
      outcome,
    });
    return this.answered.then(() => outcome);
  }

  requiresPreparation(): boolean {
    return true;
  }

  prepare(connection: Connection): void {
    for (const run of this.runs) {
      const { text, name = "", values } = run;
      run.buildRow = this.prepared.get(name);
      if (!run.buildRow) {
        // It may be there all the same: on its way, or left by a query that failed.
        connection.close({ type: "S", name }, true);
        connection.parse({ text, name, types: [] }, true);
      }
      connection.bind({ statement: name, values }, true);
      if (!run.buildRow) connection.describe({ type: "P" }, true);
      connection.execute(null, true);
    }
    connection.sync();
  }

  handleRowDescription({ fields }: { fields: FieldDef[] }): void {
    this.running.buildRow = rowBuilder(fields);
  }

  handleDataRow({ fields }: { fields: (string | null)[] }): void {
    const { outcome, buildRow = NO_COLUMNS } = this.running;
    outcome.rows.push(buildRow(fields));
  }

  handleCommandComplete({ text }: { text: string }): void {
    const { name, outcome, buildRow = NO_COLUMNS } = this.running;
    if (name) this.prepared.set(name, buildRow);
    outcome.command = text;
    this.finished++;
  }

  handleError(error: Error): void {
    for (const { name = "" } of this.runs) this.prepared.delete(name);
    (this as unknown as { callback: (error: Error) => void }).callback(error);
  }

  private get running(): Run {
    return this.runs[this.finished] as Run;
  }
}

/** Runs SQL as a prepared statement. Its rows have camelCase keys. */
export async function queryRows(client: ClientBase, statement: Sql): Promise<Row[]> {
  const query = new RowQuery(client);
  const outcome = query.add(statement);
  client.query(query);
  return (await outcome).rows;
}
