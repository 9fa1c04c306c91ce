import { setImmediate as nextTurn } from "node:timers/promises";
import type { Pool, PoolClient } from "pg";
import { classifyFailure } from "./failures";
import { queryRows, type Row, type Statement } from "./row-query";

/** A slow statement holds up those behind it, so a batch stays small. */
const MAX_STATEMENTS = 16;

interface Batch {
  connection: Promise<PoolClient>;
  results: Promise<Row[]>[];
}

/**
 * Sends the lone statements of concurrent requests together on one connection, since waking the database
 * costs more than most of them do. Each is still a transaction of its own, and fails alone.
 */
export class Batches {
  private filling: Batch | null = null;

  constructor(private readonly pool: Pool) {}

  send(statement: Statement): Promise<Row[]> {
    const batch = (this.filling ??= this.open());
    const result = batch.connection.then((client) => queryRows(client, statement));
    if (batch.results.push(result) === MAX_STATEMENTS) this.filling = null;
    return result;
  }

  private open(): Batch {
    const batch: Batch = {
      results: [],
      connection: nextTurn()
        .then(() => this.pool.connect())
        .finally(() => {
          if (this.filling === batch) this.filling = null;
        }),
    };
    // The statements report every fault, whether in connecting or later.
    const ignore = (): void => {};
    batch.connection.then(async (client) => {
      client.on("error", ignore);
      const outcomes = await Promise.allSettled(batch.results);
      // After an error that ends the connection, its socket may not have closed yet.
      const isLost = outcomes.some(
        (outcome) => outcome.status === "rejected" && classifyFailure(outcome.reason) === "unavailable",
      );
      client.off("error", ignore);
      client.release(isLost);
    }, ignore);
    return batch;
  }
}
