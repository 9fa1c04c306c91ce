import { sql, type Sql } from "../../../store";
import type { LockedSession } from "../../sessions";
import type { LockedCall } from "./call";

export function findCalls({ tx, row }: LockedSession, condition: Sql): Promise<LockedCall[]> {
  return tx.rows(
    sql`SELECT *, clock_timestamp() AS now FROM calls WHERE session_id = ${row.id} AND ${condition} ORDER BY created_at`,
  );
}

/** A turn has call ids of its own, since a script that is sent twice uses the same ones. */
export function isCallNamed(toolUseId: string, turnId: number | null | Sql): Sql {
  return sql`calls.tool_use_id = ${toolUseId} AND coalesce(calls.turn_id, 0) = coalesce(${turnId}, 0)`;
}
