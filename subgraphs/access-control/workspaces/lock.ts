import { sql, type Sql } from "../../../store";

// Locks are taken in one order: the workspace, then a session, then a call.

/** Held by the everyday work of sessions, so that a change which takes the lock exclusively runs alone. */
export function sharedWorkspaceLock(workspaceId: string | Sql): Sql {
  return sql`SELECT pg_advisory_xact_lock_shared(hashtextextended(${workspaceId}, 0))`;
}

export function exclusiveWorkspaceLock(workspaceId: string): Sql {
  return sql`SELECT pg_advisory_xact_lock(hashtextextended(${workspaceId}, 0))`;
}
