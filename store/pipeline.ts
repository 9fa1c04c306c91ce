/** Follows a transaction's statements, which are sent without waiting. PostgreSQL still runs them in order. */
export class Pipeline {
  private failure: { error: unknown } | null = null;
  hasEnded = false;

  /** Rejects with the transaction's first failure, which says more than those that follow from it. */
  async follow<Result>(send: () => Promise<Result>): Promise<Result> {
    this.throwIfEnded();
    try {
      const result = await send();
      if (!this.failure) return result;
    } catch (error) {
      this.fail(error);
    }
    throw this.failure?.error;
  }

  fail(error: unknown): void {
    this.failure ??= { error };
  }

  /** A later statement would commit by itself, or inside the connection's next transaction. */
  throwIfEnded(): void {
    if (this.hasEnded) throw new Error("The transaction has ended.");
  }

  throwIfFailed(): void {
    if (this.failure) throw this.failure.error;
  }

  /** As `follow`, for the last statement. */
  end<Result>(send: () => Promise<Result>): Promise<Result> {
    const last = this.follow(send);
    this.hasEnded = true;
    return last;
  }
}
