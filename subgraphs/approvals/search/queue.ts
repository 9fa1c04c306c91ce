// The calls that the index has yet to hear of. All else is left to the sweep, so that the gate never waits for it.
import { setStatement, sql, type Sql } from "../../../store";
import type { LockedSession } from "../../sessions";
import type { Call } from "../calls/call";
import type { CallHooks } from "../calls/hooks";

type QueuedCall = Pick<Call, "workspaceId" | "id">;

const insertCalls = setStatement<QueuedCall>(
  { workspaceId: "uuid", id: "uuid" },
  (calls) => sql`INSERT INTO search_queue SELECT workspace_id, id FROM (${calls}) queued`,
);

export const searchHooks: CallHooks = {
  recorded: ({ tx }, call) => tx.enqueueItem(insertCalls, call),
  // A call that is queued already is queued again, since the sweep may just have read it as it was.
  textChanged({ tx, row: { workspaceId } }, callIds) {
    for (const id of callIds) tx.enqueueItem(insertCalls, { workspaceId, id });
  },
};

export function queueSharedCalls({ tx, row }: LockedSession): void {
  tx.enqueue(
    sql`INSERT INTO search_queue SELECT workspace_id, id, true FROM calls WHERE session_id = ${row.id}`,
  );
}

/** Removes some of a workspace's calls from the queue, and gives each one's `call_id` and `is_reshared`. */
export function takeQueued(workspaceId: string, limit: number): Sql {
  return sql`DELETE FROM search_queue
    WHERE ctid = ANY(ARRAY(SELECT ctid FROM search_queue WHERE workspace_id = ${workspaceId} LIMIT ${limit}))
    RETURNING call_id, is_reshared`;
}
