/** What a sweep could not handle, and leaves for a while so that it holds up nothing else. */
export class PassedOver {
  private readonly until = new Map<string, number>();

  add(id: string, forMs: number): void {
    this.until.set(id, Date.now() + forMs);
  }

  /** Those whose while is not over. */
  ids(): string[] {
    for (const [id, until] of this.until) if (until <= Date.now()) this.until.delete(id);
    return [...this.until.keys()];
  }
}
