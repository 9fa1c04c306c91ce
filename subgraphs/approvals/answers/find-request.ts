import { lookup, sql, type Sql, type Transaction } from "../../../store";
import { isAbandoned } from "../calls/abandoned";
import type { LockedCall } from "../calls/call";

export type LockedRequest = LockedCall & { isAbandoned: boolean };

const requestWith = (abandoned: Sql) =>
  lookup<{ id: string }, LockedRequest>(
    { id: "uuid" },
    sql`SELECT calls.*, clock_timestamp() AS now, ${abandoned} AS is_abandoned
      FROM calls WHERE calls.id = wanted.id AND approvals_needed > 0`,
  );
const [anyRequest, attendedRequest] = [requestWith(isAbandoned), requestWith(sql`false`)];

/**
 * Its session must be locked first. `admission` is that of a runner which waits for it. If that holds, the request
 * is not abandoned, which would take the database longer to tell than the rest.
 */
export async function findRequest(
  tx: Transaction,
  id: string,
  admission?: Promise<unknown>,
): Promise<LockedRequest | undefined> {
  if (admission) {
    const [request, isAdmitted] = await Promise.all([tx.lookUp(attendedRequest, { id }), admission]);
    if (isAdmitted) return request;
  }
  return tx.lookUp(anyRequest, { id });
}
