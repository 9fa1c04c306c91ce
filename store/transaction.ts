import type { PoolClient } from "pg";
import sql, { type Sql } from "sql-template-tag";
import type { QueryRunner } from "typeorm";
import { Gathered } from "./gathered";
import { Pipeline } from "./pipeline";
import { Queryable } from "./queries";
import type { Row } from "./row-query";
import type { Lookup, SetStatement } from "./set-statements";

export class NeedsOwnTransaction extends Error {}

/** Its statements run in order, and none waits for the answer to the one before. */
export class Transaction extends Queryable {
  readonly topics = new Set<string>();
  private settle!: (isCommitted: boolean) => void;
  /** False if it was rolled back, or if its outcome is not known. */
  readonly committed = new Promise<boolean>((resolve) => (this.settle = resolve));
  private readonly pipeline: Pipeline;
  // One of the two is always empty, so that reads and writes keep their order.
  private readonly lookups = new Gathered((statement) => this.hold(statement));
  private readonly writes = this.gatherWrites();
  private readonly lastWrites = this.gatherWrites();
  private isSendDue = false;

  constructor(
    client: PoolClient,
    runner: QueryRunner,
    /** Whether it does several requests' work. Such a transaction must wait for no row's lock. */
    readonly isShared: boolean,
  ) {
    super(
      (statement) => {
        this.sendSoon();
        return this.hold(statement);
      },
      () => runner.manager,
    );
    this.pipeline = new Pipeline(client);
    this.enqueue(sql`BEGIN`);
    const { query } = runner;
    Object.assign(runner, {
      // Or TypeORM's `save` would begin a transaction of its own, and commit this one.
      isTransactionActive: true,
      query: (...args: Parameters<typeof query>): Promise<unknown> => {
        this.sendHeld();
        return query.apply(runner, args);
      },
    });
  }

  /** For a statement that nobody waits for. If it fails, so does the next read, or the commit. */
  enqueue(statement: Sql): void {
    this.hold(statement).catch(() => {});
  }

  /** As `enqueue`, but the items that no other kind of query parts go in one statement. */
  enqueueItem<Item>(statement: SetStatement<Item>, item: Item): void {
    this.lookups.flush();
    this.writes.add(statement, item);
  }

  /** As `enqueueItem`, for a row that nothing in the transaction reads. It runs just before the commit. */
  enqueueLast<Item>(statement: SetStatement<Item>, item: Item): void {
    this.lastWrites.add(statement, item);
  }

  /** The keys that are asked for before the code next waits go in one statement. */
  lookUp<Key, Found>(statement: Lookup<Key, Found>, key: Key): Promise<Found | undefined> {
    this.writes.flush();
    this.sendSoon();
    return this.lookups.find(statement, key);
  }

  /** In a shared transaction, leaves it for one of the work's own. The work must not have written yet. */
  requireOwn(): void {
    if (this.isShared) throw new NeedsOwnTransaction();
  }

  /** Wakes whoever watches the topic, once this transaction has committed. */
  wake(topic: string): void {
    this.topics.add(topic);
  }

  /** For the store alone. */
  async commit(): Promise<void> {
    this.flush();
    this.lastWrites.flush();
    if (this.pipeline.firstFailure) throw this.pipeline.firstFailure;
    const outcome = this.pipeline.add(sql`COMMIT`);
    this.sendHeld();
    // After a failed statement, PostgreSQL answers COMMIT by rolling back, with no error.
    if ((await outcome).command !== "COMMIT")
      throw new Error("The transaction was rolled back, as one of its statements had failed.");
    this.settle(true);
  }

  /** For the store alone. Gives the first failure of a statement, if there was one. */
  async rollBack(): Promise<unknown> {
    this.settle(false);
    // What is held goes by itself, since PostgreSQL skips the rest of a query after a failure.
    this.sendHeld();
    const outcome = this.pipeline.add(sql`ROLLBACK`);
    this.sendHeld();
    await outcome.catch(() => {});
    return this.pipeline.firstFailure;
  }

  private async hold(statement: Sql): Promise<Row[]> {
    this.flush();
    const outcome = this.pipeline.add(statement);
    // Alone, it is soonest done if the database works while the next statement is made. Under load, writes cost more.
    if (!this.isShared) this.pipeline.send();
    return (await outcome).rows;
  }

  /** Nobody waits for a write, so one that could not be made must stop the commit. */
  private gatherWrites(): Gathered {
    return new Gathered(
      (statement) => this.hold(statement),
      (error) => this.pipeline.fail(error),
    );
  }

  private flush(): void {
    this.lookups.flush();
    this.writes.flush();
  }

  private sendHeld(): void {
    this.isSendDue = false;
    this.flush();
    this.pipeline.send();
  }

  /** Once every promise that can go on has done so. */
  private sendSoon(): void {
    if (!this.isSendDue) process.nextTick(() => this.isSendDue && this.sendHeld());
    this.isSendDue = true;
  }
}
