import type { ClientBase } from "pg";
import type { Sql } from "sql-template-tag";
import { type Outcome, RowQuery } from "./row-query";

/** Holds a transaction's statements until they are sent together, without waiting for those sent before. */
export class Pipeline {
  private failure: { error: unknown } | null = null;
  private held: RowQuery | null = null;

  constructor(private readonly client: ClientBase) {}

  /** It says more than those that follow from it. */
  get firstFailure(): unknown {
    return this.failure?.error;
  }

  /** Rejects with the first failure, whichever statement that was of. */
  async add(statement: Sql): Promise<Outcome> {
    try {
      const outcome = await (this.held ??= new RowQuery(this.client)).add(statement);
      if (!this.failure) return outcome;
    } catch (error) {
      this.fail(error);
    }
    throw this.firstFailure;
  }

  fail(error: unknown): void {
    this.failure ??= { error };
  }

  send(): void {
    if (this.held) this.client.query(this.held);
    this.held = null;
  }
}
