import type { PoolClient } from "pg";
import type { Sql } from "sql-template-tag";
import type { QueryRunner } from "typeorm";
import { Gathered } from "./gathered";
import { Pipeline } from "./pipeline";
import { Queryable } from "./queries";
import { queryRows } from "./row-query";
import type { Lookup, SetStatement } from "./set-statements";

// Left to choose, PostgreSQL plans some statements again at every run, under the locks. So plans are kept, until the
// next ANALYZE, and use an index: a table scan chosen for a few rows would go on as they grow.
const BEGIN = "BEGIN; SET LOCAL plan_cache_mode = force_generic_plan; SET LOCAL enable_seqscan = off";

export class NeedsOwnTransaction extends Error {}

export class Transaction extends Queryable {
  readonly topics = new Set<string>();
  /** Whether it does several requests' work. Such a transaction must wait for no row's lock. */
  isShared = false;
  private settle!: (isCommitted: boolean) => void;
  /** False if it was rolled back, or if its outcome is not known. */
  readonly committed = new Promise<boolean>((resolve) => (this.settle = resolve));
  private readonly pipeline: Pipeline;
  // One of the two is always empty, so that reads and writes keep their order.
  private readonly lookups = new Gathered((statement) => this.rows(statement));
  private readonly writes = this.gatherWrites();
  private readonly lastWrites = this.gatherWrites();

  constructor(
    private readonly client: PoolClient,
    runner: QueryRunner,
  ) {
    const pipeline = new Pipeline();
    super(
      (statement) => {
        this.flush();
        return pipeline.follow(() => queryRows(client, statement));
      },
      () => {
        pipeline.throwIfEnded();
        this.flush();
        return runner.manager;
      },
    );
    this.pipeline = pipeline;
    pipeline.follow(() => client.query(BEGIN)).catch(() => {});
    // Or TypeORM's `save` would begin a transaction of its own, and commit this one.
    Object.assign(runner, { isTransactionActive: true });
  }

  /** Sends a statement without waiting for it. If it fails, so does the next read, or the commit. */
  enqueue(statement: Sql): void {
    this.rows(statement).catch(() => {});
  }

  /** As `enqueue`, but it leaves with the others of its statement, before any other kind of query or the commit. */
  enqueueItem<Item>(statement: SetStatement<Item>, item: Item): void {
    this.lookups.flush();
    this.writes.add(statement, item);
  }

  /** As `enqueueItem`, for a row that nothing in the transaction reads. It leaves just before the commit. */
  enqueueLast<Item>(statement: SetStatement<Item>, item: Item): void {
    this.lastWrites.add(statement, item);
  }

  /** The keys that are asked for before the code next waits go in one statement. */
  lookUp<Key, Row>(statement: Lookup<Key, Row>, key: Key): Promise<Row | undefined> {
    this.writes.flush();
    if (this.lookups.isEmpty) queueMicrotask(() => this.lookups.flush());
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

  /** For the store alone. If it rejects, `rollBack` must follow. */
  async commit(): Promise<void> {
    this.flush();
    this.lastWrites.flush();
    this.pipeline.throwIfFailed();
    const { command } = await this.pipeline.end(() => this.client.query("COMMIT"));
    // After a failed statement, PostgreSQL answers COMMIT by rolling back, with no error.
    if (command !== "COMMIT")
      throw new Error("The transaction was rolled back, as one of its statements had failed.");
    this.settle(true);
  }

  /** For the store alone. It rejects with the first statement that failed, if one did. */
  async rollBack(): Promise<void> {
    this.settle(false);
    // A COMMIT that failed has ended it already.
    if (this.pipeline.hasEnded) this.pipeline.throwIfFailed();
    else await this.pipeline.end(() => this.client.query("ROLLBACK"));
  }

  /** Nobody waits for a write, so one that could not be sent must stop the commit. */
  private gatherWrites(): Gathered {
    return new Gathered(
      (statement) => this.rows(statement),
      (error) => this.pipeline.fail(error),
    );
  }

  private flush(): void {
    this.lookups.flush();
    this.writes.flush();
  }
}
