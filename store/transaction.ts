import type { PoolClient, QueryConfig, QueryResult } from "pg";
import type { Sql } from "sql-template-tag";
import type { QueryRunner } from "typeorm";
import { holdWrites } from "./batches";
import { Queryable } from "./queries";

/** Sends statements without waiting for those before them. PostgreSQL still runs them in order. */
class Pipeline {
  private failure: { error: unknown } | null = null;

  constructor(private readonly client: PoolClient) {}

  /** Rejects with the transaction's first failure, which says more than those that follow from it. */
  async send(config: QueryConfig): Promise<QueryResult> {
    holdWrites(this.client);
    const result = await this.client
      .query(config)
      .catch((error: unknown) => void (this.failure ??= { error }));
    if (!result || this.failure) throw this.failure?.error;
    return result;
  }
}

export class Transaction extends Queryable {
  readonly topics = new Set<string>();
  private readonly pipeline: Pipeline;

  constructor(client: PoolClient, runner: QueryRunner) {
    const pipeline = new Pipeline(client);
    super(
      (config) => pipeline.send(config),
      () => runner.manager,
    );
    this.pipeline = pipeline;
    pipeline.send({ text: "BEGIN" }).catch(() => {});
    // Or TypeORM's `save` would begin a transaction of its own, and commit this one.
    Object.assign(runner, { isTransactionActive: true });
  }

  /** Sends a statement without waiting for it. If it fails, so does the next read, or the commit. */
  enqueue(statement: Sql): void {
    this.rows(statement).catch(() => {});
  }

  /** Wakes whoever watches the topic, once this transaction has committed. */
  wake(topic: string): void {
    this.topics.add(topic);
  }

  /** For the store alone. */
  async end(verb: "COMMIT" | "ROLLBACK"): Promise<void> {
    const { command } = await this.pipeline.send({ text: verb });
    // After a failed statement, PostgreSQL answers COMMIT by rolling back, with no error.
    if (command !== verb)
      throw new Error("The transaction was rolled back, as one of its statements had failed.");
  }
}
