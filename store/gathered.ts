import type { Statement } from "./row-query";
import type { Lookup, SetStatement } from "./set-statements";

type Found = { placeInSet: number };

interface Waiting {
  items: unknown[];
  rows: Promise<Found[]>;
  settle: (rows: Promise<Found[]>) => void;
}

/** The items that wait for their set statements. These are sent in the order of their first items. */
export class Gathered {
  private waiting = new Map<SetStatement<never>, Waiting>();

  /** `onFault` hears of a statement that could not be made of its items, of which the database knows nothing. */
  constructor(
    private readonly send: (statement: Statement) => Promise<Found[]>,
    private readonly onFault?: (error: unknown) => void,
  ) {}

  get isEmpty(): boolean {
    return this.waiting.size === 0;
  }

  add<Item>(statement: SetStatement<Item>, item: Item): Waiting {
    let waiting = this.waiting.get(statement);
    if (!waiting) {
      let settle!: Waiting["settle"];
      const rows = new Promise<Found[]>((resolve) => (settle = resolve));
      rows.catch(() => {});
      this.waiting.set(statement, (waiting = { items: [], rows, settle }));
    }
    waiting.items.push(item);
    return waiting;
  }

  async find<Key, Row>(statement: Lookup<Key, Row>, key: Key): Promise<Row | undefined> {
    const { items, rows } = this.add(statement, key);
    const place = items.length - 1;
    return (await rows).find(({ placeInSet }) => placeInSet === place) as Row | undefined;
  }

  flush(): void {
    if (this.isEmpty) return;
    const { waiting } = this;
    this.waiting = new Map();
    for (const [statement, { items, settle }] of waiting) {
      try {
        settle(this.send(statement(items as never[])));
      } catch (error) {
        this.onFault?.(error);
        settle(Promise.reject(error));
      }
    }
  }
}
