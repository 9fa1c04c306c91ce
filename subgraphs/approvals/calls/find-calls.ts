import { lookup, sql, type Sql, type Transaction } from "../../../store";
import type { LockedSession } from "../../sessions";
import type { Call, LockedCall } from "./call";

export function findCalls({ tx, row }: LockedSession, condition: Sql): Promise<LockedCall[]> {
  return tx.rows(
    sql`SELECT *, clock_timestamp() AS now FROM calls WHERE session_id = ${row.id} AND ${condition} ORDER BY created_at`,
  );
}

/** A turn has call ids of its own, since a script that is sent twice uses the same ones. */
export function isCallNamed(toolUseId: string | Sql, turnId: number | null | Sql): Sql {
  return sql`calls.tool_use_id = ${toolUseId} AND coalesce(calls.turn_id, 0) = coalesce(${turnId}, 0)`;
}

type CallName = Pick<Call, "sessionId" | "turnId" | "toolUseId">;

/** For a lookup whose key is a `CallName`. */
export const selectNamedCall = sql`
  SELECT calls.*, clock_timestamp() AS now FROM calls
  WHERE calls.session_id = wanted.session_id AND ${isCallNamed(sql`wanted.tool_use_id`, sql`wanted.turn_id`)}`;

const namedCall = lookup<CallName, LockedCall>(
  { sessionId: "uuid", turnId: "integer", toolUseId: "text" },
  selectNamedCall,
);

/** Its session must be locked first. Asked together with the lock, it takes no round trip of its own. */
export function findNamedCall(
  tx: Transaction,
  { sessionId, turnId }: Omit<CallName, "toolUseId">,
  toolUseId: string,
): Promise<LockedCall | undefined> {
  return tx.lookUp(namedCall, { sessionId, turnId, toolUseId });
}
