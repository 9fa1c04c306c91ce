import { type RequestContext, seesSession } from "../../../schema";
import { empty, sql, type Sql } from "../../../store";

// Small enough that parsing one batch holds up no gate request for long.
const BATCH = 250;
/** A batch ends early once what it reads takes this much as stored, where it may be compressed to a hundredth. */
const BATCH_BYTES = 128 * 1024;

/** Each part is about a row of `calls` and its row of `sessions`. */
interface CallQuery {
  columns: Sql;
  where: Sql;
  /** The stored size of the large columns among them. */
  bytes: Sql;
  oldestFirst?: boolean;
}

/** The workspace's calls, each with its `id` and `seen`, a batch at a time so that memory stays flat. */
export async function* callsInBatches<Row extends { id: string; seen: boolean }>(
  { store, caller }: RequestContext,
  { columns, where, bytes, oldestFirst = false }: CallQuery,
): AsyncGenerator<Row[]> {
  const [direction, beyond] = oldestFirst ? [sql`ASC`, sql`>`] : [sql`DESC`, sql`<`];
  const order = sql`ORDER BY calls.created_at ${direction}, calls.id ${direction}`;
  for (let pastLast = empty; ;) {
    const next = sql`
      SELECT calls.id, ${seesSession(caller)} AS seen, ${columns}, calls.created_at::text AS exact_time,
        sum(${bytes}) OVER (${order} ROWS UNBOUNDED PRECEDING) - (${bytes}) AS bytes_before
      FROM calls JOIN sessions ON sessions.id = calls.session_id
      WHERE calls.workspace_id = ${caller.workspaceId} AND ${where} ${pastLast} ${order} LIMIT ${BATCH}`;
    const batch = await store.rows<Row & { exactTime: string }>(
      sql`SELECT * FROM (${next}) next WHERE bytes_before < ${BATCH_BYTES} ORDER BY bytes_before`,
    );
    const last = batch.at(-1);
    if (!last) return;
    yield batch;
    pastLast = sql`AND (calls.created_at, calls.id) ${beyond} (${last.exactTime}::timestamptz, ${last.id}::uuid)`;
  }
}
