import { AsyncLocalStorage } from "node:async_hooks";
import type { Pool, PoolClient } from "pg";
import type { DataSource, EntityManager, QueryRunner } from "typeorm";
import { Queryable } from "./queries";
import type { Wakeups } from "./wakeups";

export class Transaction extends Queryable {
  readonly topics = new Set<string>();

  constructor(
    client: PoolClient,
    private readonly runner: QueryRunner,
  ) {
    super((config) => client.query(config));
  }

  /** TypeORM's entity manager, inside this transaction. */
  get entities(): EntityManager {
    return this.runner.manager;
  }

  /** Wakes whoever watches the topic, once this transaction has committed. */
  wake(topic: string): void {
    this.topics.add(topic);
  }
}

export interface StoreParts {
  dataSource: DataSource;
  pool: Pool;
  wakeups: Wakeups;
  /** True for the embedded database, which has one connection. */
  embedded: boolean;
  release: () => Promise<void>;
}

const PING_TIMEOUT_MS = 3000;

// With one connection, a query beside an open transaction would wait for ever, so it throws instead.
const openTransaction = new AsyncLocalStorage<true>();

function assertOutsideTransaction(): void {
  if (openTransaction.getStore()) throw new Error("Inside a transaction, query through that transaction.");
}

export class Store extends Queryable {
  readonly wakeups: Wakeups;

  constructor(private readonly parts: StoreParts) {
    super((config) => {
      assertOutsideTransaction();
      return parts.pool.query(config);
    });
    this.wakeups = parts.wakeups;
  }

  /** `work` may await only its own queries: hash passwords and call other services before it. */
  async transaction<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    assertOutsideTransaction();
    const runner = this.parts.dataSource.createQueryRunner();
    try {
      const tx = new Transaction((await runner.connect()) as PoolClient, runner);
      await runner.startTransaction();
      const result = await (this.parts.embedded ? openTransaction.run(true, work, tx) : work(tx));
      await runner.commitTransaction();
      this.wakeups.publish(tx.topics);
      return result;
    } catch (error) {
      // A rollback fails only on a lost connection, and the first error says more.
      if (runner.isTransactionActive) await runner.rollbackTransaction().catch(() => undefined);
      throw error;
    } finally {
      await runner.release();
    }
  }

  /** Rejects unless the database answers soon, which one that is frozen or cut off never would. */
  async ping(): Promise<void> {
    const probe = { text: "SELECT 1", query_timeout: PING_TIMEOUT_MS };
    await this.parts.pool.query(probe);
  }

  async close(): Promise<void> {
    await this.wakeups.close();
    // TypeORM's `destroy` would hand the connections of open transactions back to the pool. This waits for them.
    await this.parts.pool.end();
    await this.parts.release();
  }
}
