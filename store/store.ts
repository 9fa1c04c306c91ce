import { AsyncLocalStorage } from "node:async_hooks";
import type { Pool, PoolClient } from "pg";
import type { Sql } from "sql-template-tag";
import type { DataSource } from "typeorm";
import { Batches } from "./batches";
import { Gathered } from "./gathered";
import type { Database } from "./open";
import { Queryable } from "./queries";
import { Queues } from "./queues";
import type { Lookup } from "./set-statements";
import { SharedTransactions } from "./shared-transactions";
import { Transaction } from "./transaction";
import type { Wakeups } from "./wakeups";

export interface StoreParts {
  dataSource: DataSource;
  pool: Pool;
  wakeups: Wakeups;
  /** True for the embedded database, which has one connection. */
  embedded: boolean;
  database: Database;
}

const PING_TIMEOUT_MS = 3000;
const IN_FAILED_TRANSACTION = "25P02";

// With one connection, a query beside an open transaction would wait for ever, so it throws instead.
const openTransaction = new AsyncLocalStorage<true>();

function assertOutsideTransaction(): void {
  if (openTransaction.getStore()) throw new Error("Inside a transaction, query through that transaction.");
}

export class Store extends Queryable {
  readonly wakeups: Wakeups;
  private readonly queues = new Queues();
  private readonly shared = new SharedTransactions((work) => this.transaction(work));
  private readonly lookups = new Gathered((statement) => this.rows(statement));

  constructor(private readonly parts: StoreParts) {
    const batches = new Batches(parts.pool);
    super(
      (statement) => {
        assertOutsideTransaction();
        return batches.send(statement);
      },
      () => {
        assertOutsideTransaction();
        return parts.dataSource.manager;
      },
    );
    this.wakeups = parts.wakeups;
  }

  /** Whether any connection is in use. */
  get isBusy(): boolean {
    return this.parts.pool.idleCount < this.parts.pool.totalCount;
  }

  async run(statement: Sql): Promise<void> {
    await this.rows(statement);
  }

  /**
   * The keys that requests ask for in two turns of the event loop go in one statement. Clients that were answered
   * in one turn are mostly back by the next, and those who come together also share what follows.
   */
  lookUp<Key, Row>(statement: Lookup<Key, Row>, key: Key): Promise<Row | undefined> {
    assertOutsideTransaction();
    if (this.lookups.isEmpty) setImmediate(() => setImmediate(() => this.lookups.flush()));
    return this.lookups.find(statement, key);
  }

  /** `work` may await only its own queries: hash passwords and call other services before it. */
  async transaction<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    assertOutsideTransaction();
    const runner = this.parts.dataSource.createQueryRunner();
    const tx = new Transaction((await runner.connect()) as PoolClient, runner);
    try {
      const result = await (this.parts.embedded ? openTransaction.run(true, work, tx) : work(tx));
      await tx.commit();
      this.wakeups.publish(tx.topics);
      return result;
    } catch (error) {
      const firstFailure = await tx.rollBack().catch((failure: unknown) => failure);
      // TypeORM's queries do not know of an earlier statement that failed with nobody waiting for it.
      throw (error as { code?: string }).code === IN_FAILED_TRANSACTION ? (firstFailure ?? error) : error;
    } finally {
      await runner.release();
    }
  }

  /** For work that locks a row that many may want at once, such as a session's. Those of one key take turns. */
  queuedTransaction<Result>(key: string, work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    assertOutsideTransaction();
    return this.queues.run(key, () => this.transaction(work));
  }

  /**
   * As `queuedTransaction`, but concurrent work of one `group` shares a transaction, and its set statements.
   * `work` may be run again, and must take its locks in its first lookup.
   */
  sharedTransaction<Result>(
    group: string,
    key: string,
    work: (tx: Transaction) => Promise<Result>,
  ): Promise<Result> {
    assertOutsideTransaction();
    const alone = (): Promise<Result> => this.queuedTransaction(key, work);
    return this.queues.isBusy(key) ? alone() : this.shared.run(group, key, work, alone);
  }

  /** Rejects unless the database answers soon, and would take a write. */
  async ping(): Promise<void> {
    const probe = { text: "UPDATE migrations SET id = id WHERE false", query_timeout: PING_TIMEOUT_MS };
    await this.parts.pool.query(probe);
  }

  close(): Promise<void> {
    return this.parts.database.closeWith(async () => {
      await this.wakeups.close();
      // TypeORM's `destroy` would hand the connections of open transactions back to the pool. This waits for them.
      await this.parts.pool.end();
    });
  }
}
