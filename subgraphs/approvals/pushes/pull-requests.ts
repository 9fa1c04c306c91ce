// The pull requests that a hosted session opened, which are the only ones that it may change.
import { sql } from "../../../store";
import type { LockedSession } from "../../sessions";
import type { Call } from "../calls/call";
import { valueInResult } from "../calls/declared";

export const CREATE_PULL_REQUEST = "mcp__github__create_pull_request";

export function notePullRequest({ tx, row }: LockedSession, { tool }: Call, content: string): void {
  if (row.kind !== "hosted" || tool !== CREATE_PULL_REQUEST) return;
  const number = valueInResult("/number", content);
  if (Number.isSafeInteger(number))
    tx.enqueue(sql`INSERT INTO pull_requests VALUES (${row.id}, ${number}) ON CONFLICT DO NOTHING`);
}

export async function hasOpened({ tx, row }: LockedSession, number: unknown): Promise<boolean> {
  if (!Number.isSafeInteger(number)) return false;
  const opened = sql`SELECT FROM pull_requests WHERE session_id = ${row.id} AND number = ${number}`;
  return (await tx.first(opened)) !== undefined;
}
