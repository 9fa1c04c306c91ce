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
import type { Statement } from "./row-query";

type Send = (statement: Statement) => Promise<unknown[]>;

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

  async rows<Row>(statement: Statement): Promise<Row[]> {
    try {
      return (await this.send(statement)) as Row[];
    } catch (error) {
      // Its own stack leads only to the socket.
      Error.captureStackTrace(error as Error);
      throw error;
    }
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
