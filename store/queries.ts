import type { QueryArrayConfig, QueryArrayResult } from "pg";
import sql, { type Sql } from "sql-template-tag";
import {
  type EntityManager,
  type EntityTarget,
  Equal,
  type FindOperator,
  In,
  type ObjectLiteral,
  type Repository,
} from "typeorm";

type Send = (config: QueryArrayConfig) => Promise<QueryArrayResult>;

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

/** The database, or a transaction. SQL runs as prepared statements, and its rows have camelCase keys. */
export class Queryable {
  constructor(
    private readonly send: Send,
    private readonly entityManager: () => EntityManager,
  ) {}

  /** For plain reads and writes. The gate, locks and access predicates use SQL. */
  repository<Entity extends ObjectLiteral>(entity: EntityTarget<Entity>): Repository<Entity> {
    return this.entityManager().getRepository(entity);
  }

  async rows<Row>(statement: Sql): Promise<Row[]> {
    const { text, values } = statement;
    const { fields, rows } = await this.send({ name: statementName(text), text, values, rowMode: "array" });
    const names = fields.map(({ name }) => propertyName(name));
    return rows.map((cells) => {
      const row: Record<string, unknown> = {};
      names.forEach((name, place) => (row[name] = cells[place]));
      return row as Row;
    });
  }

  async first<Row>(statement: Sql): Promise<Row | undefined> {
    return (await this.rows<Row>(statement))[0];
  }

  /** For a statement that always gives a row. */
  async one<Row>(statement: Sql): Promise<Row> {
    const row = await this.first<Row>(statement);
    if (row === undefined) throw new Error(`No row came from: ${statement.text}`);
    return row;
  }
}

/** A parameter for a JSON column. Left to itself, the driver would send an array as a SQL array. */
export function json(value: unknown): Sql {
  return sql`${value === null || value === undefined ? null : JSON.stringify(value)}`;
}

export function isUuid(text: string): boolean {
  return /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(text);
}

/** An id from a request, as a parameter. A malformed one matches no row, and so looks like an absent one. */
export function uuidOrNull(text: string | undefined): string | null {
  return text !== undefined && isUuid(text) ? text : null;
}

/** As `uuidOrNull`, for a repository's `where`. */
export function idIs(text: string | undefined): FindOperator<string> {
  return text !== undefined && isUuid(text) ? Equal(text) : In([]);
}
