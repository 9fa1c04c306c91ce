import { isOutage } from "./failures";
import { NeedsOwnTransaction, type Transaction } from "./transaction";

type Work<Result> = (tx: Transaction) => Promise<Result>;

interface Member {
  work: Work<unknown>;
  alone: () => Promise<unknown>;
  resolve: (result: unknown) => void;
  reject: (error: unknown) => void;
}

/** One member's slow statement holds up the others, so a group stays small. */
const MAX_MEMBERS = 32;

/** Runs the work that arrives in one turn of the event loop in one transaction, and so with one commit. */
export class SharedTransactions {
  private readonly filling = new Map<string, Map<string, Member>>();

  constructor(private readonly transaction: <Result>(work: Work<Result>) => Promise<Result>) {}

  /** Work of one `key` never shares, since the lock that should part them would be their common one. */
  run<Result>(group: string, key: string, work: Work<Result>, alone: () => Promise<Result>): Promise<Result> {
    const members = this.filling.get(group) ?? this.open(group);
    if (members.has(key)) return alone();
    return new Promise<Result>((resolve, reject) => {
      members.set(key, { work, alone, resolve: resolve as Member["resolve"], reject });
      if (members.size === MAX_MEMBERS) this.filling.delete(group);
    });
  }

  private open(group: string): Map<string, Member> {
    const members = new Map<string, Member>();
    this.filling.set(group, members);
    setImmediate(() => {
      if (this.filling.get(group) === members) this.filling.delete(group);
      void this.runTogether([...members.values()]);
    });
    return members;
  }

  private async runTogether(members: Member[]): Promise<void> {
    let outcomes: PromiseSettledResult<unknown>[] = [];
    try {
      if (members.length > 1) outcomes = await this.transaction((tx) => settleAll(tx, members));
    } catch (error) {
      if (isOutage(error)) return members.forEach(({ reject }) => reject(error));
    }
    members.forEach(({ resolve, alone }, place) => {
      const outcome = outcomes[place];
      resolve(outcome?.status === "fulfilled" ? outcome.value : alone());
    });
  }
}

/** A member that fails may have written, so all roll back. Each then runs alone, and only that one fails. */
async function settleAll(tx: Transaction, members: Member[]): Promise<PromiseSettledResult<unknown>[]> {
  tx.isShared = true;
  const outcomes = await Promise.allSettled(members.map(({ work }) => work(tx)));
  for (const outcome of outcomes)
    if (outcome.status === "rejected" && !(outcome.reason instanceof NeedsOwnTransaction))
      throw outcome.reason;
  return outcomes;
}
