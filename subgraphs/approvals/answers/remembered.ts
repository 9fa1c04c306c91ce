import { type Effects, rememberKey, type ToolCall } from "../../../policy";
import { type Actor, mayAnswer } from "../../../schema";
import { json, sql } from "../../../store";
import type { LockedSession } from "../../sessions";
import type { Call } from "../calls/call";
import { sortedJson } from "../calls/digest";

export function rememberCall({ tx }: LockedSession, call: Call, actor: Actor): void {
  tx.enqueue(sql`
    INSERT INTO remembered_calls (workspace_id, session_id, call_id, key, remembered_by)
    VALUES (${call.workspaceId}, ${call.sessionId}, ${call.id}, ${rememberKey(call, call.effects)}, ${json(actor)})
    ON CONFLICT (session_id, key) DO NOTHING`);
}

/**
 * In a hosted session it holds only in a turn whose sender could have answered, with the credential that
 * they sent it with. Otherwise anyone who may send a message could use another person's approval.
 */
export async function isRemembered(
  { tx, row }: LockedSession,
  call: ToolCall & { effects: Effects },
): Promise<boolean> {
  const key = rememberKey(call, call.effects, sortedJson);
  const found = await tx.first(sql`
    SELECT FROM remembered_calls JOIN sessions ON sessions.id = remembered_calls.session_id
    WHERE sessions.id = ${row.id} AND key = ${key} AND (sessions.kind = 'attached' OR EXISTS (
      SELECT FROM turns JOIN users sender ON sender.id = turns.sent_by_user_id
        LEFT JOIN api_keys ON api_keys.id = turns.sent_by_key_id
      WHERE turns.session_id = sessions.id AND turns.id = sessions.current_turn_id
        AND ${mayAnswer(sql`sender`)} AND coalesce('sessions:approve' = ANY(api_keys.scopes), true)))`);
  return found !== undefined;
}
