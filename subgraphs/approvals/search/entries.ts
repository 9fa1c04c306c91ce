// Keeps a search entry for each call.
import { insertInto, json, sql, type Sql, type Store, type Sweep, type Transaction } from "../../../store";
import type { LockedSession } from "../../sessions";
import type { Call } from "../calls/call";
import type { CallHooks } from "../calls/hooks";
import { SearchEntry } from "./entry";
import { type SearchedCall, type SearchedSession, termsOf, textOf } from "./terms";

/** A longer text is left to the sweep, so that the gate never waits for the index. */
const MAX_TEXT_AT_ONCE = 2000;
const BATCH_CALLS = 500;
/** As stored, which may be compressed. */
const BATCH_BYTES = 256 * 1024;

const insertEntries = insertInto(SearchEntry);

function addSearchEntry({ tx, row }: LockedSession, call: Call): void {
  const text = textOf(call);
  const terms = text.length > MAX_TEXT_AT_ONCE ? null : termsOf(call, row, text);
  const { id: callId, workspaceId, sessionId, createdAt } = call;
  tx.enqueueItem(insertEntries, { callId, workspaceId, sessionId, createdAt, terms });
}

/**
 * For calls whose text has changed. They are next found by what is left of it.
 * It waits for a batch that has read the old text, so that the batch cannot put the old words back.
 */
function clearSearchTerms(tx: Transaction, callIds: string[]): void {
  tx.enqueue(sql`UPDATE search_entries SET terms = NULL WHERE call_id = ANY(${callIds})`);
}

export const searchHooks: CallHooks = { recorded: addSearchEntry, textChanged: clearSearchTerms };

export function hasWaitingEntries(workspaceId: string): Sql {
  return sql`EXISTS (SELECT FROM search_entries WHERE workspace_id = ${workspaceId} AND terms IS NULL)`;
}

/** Works out the terms of a batch of waiting entries, newest first, and says whether there was any. */
export function indexWaitingCalls(store: Store, workspaceId: string): Promise<boolean> {
  return store.transaction(async (tx) => {
    // A search waits for the batch under way, and so finds its calls.
    tx.enqueue(sql`SELECT pg_advisory_xact_lock(hashtextextended(${`search ${workspaceId}`}, 0))`);
    const locked = await tx.rows<{ callId: string }>(sql`
      SELECT call_id FROM search_entries WHERE workspace_id = ${workspaceId} AND terms IS NULL
      ORDER BY created_at DESC LIMIT ${BATCH_CALLS} FOR UPDATE SKIP LOCKED`);
    const calls = await tx.rows<SearchedCall & SearchedSession & { id: string }>(sql`
      SELECT sized.*, agent_id, created_by_user_id FROM (
        SELECT id, workspace_id, session_id, tool, summary, input, verdict, rule, team_rule_ids,
          sum(pg_column_size(input)) OVER (ORDER BY created_at DESC, id) - pg_column_size(input) AS bytes_before
        FROM calls WHERE id = ANY(${locked.map(({ callId }) => callId)})
      ) sized JOIN sessions ON sessions.id = session_id WHERE bytes_before < ${BATCH_BYTES}`);
    const entries = calls.map((call) => ({ id: call.id, terms: termsOf(call, call) }));
    tx.enqueue(sql`
      UPDATE search_entries SET terms = entry.terms
      FROM json_to_recordset(${json(entries)}) AS entry (id uuid, terms bigint[]) WHERE call_id = entry.id`);
    return calls.length > 0;
  });
}

export const indexCalls: Sweep<{ store: Store }> = {
  name: "index calls for search",
  everyMs: 2000,
  async run({ store }) {
    const waiting = await store.first<{ workspaceId: string }>(
      sql`SELECT workspace_id FROM search_entries WHERE terms IS NULL ORDER BY workspace_id, created_at LIMIT 1`,
    );
    return waiting !== undefined && indexWaitingCalls(store, waiting.workspaceId);
  },
};
