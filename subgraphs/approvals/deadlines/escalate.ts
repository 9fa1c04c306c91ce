import { sql, topics } from "../../../store";
import { recordAudit } from "../../access-control";
import type { LockedSession } from "../../sessions";
import { byPolicy } from "../calls/actors";
import { auditEntry } from "../calls/announce";
import type { LockedCall } from "../calls/call";
import { callHooks } from "../calls/hooks";
import { audienceOf } from "../calls/record-call";

/** From now on the teams that are due see the request, and are told of it. */
export function escalate(session: LockedSession, call: LockedCall): LockedCall {
  const { tx } = session;
  const escalated = { ...call, ...audienceOf(call) };
  const teamIds = escalated.approverTeamIds?.filter((id) => !call.approverTeamIds?.includes(id));
  tx.enqueue(sql`
    UPDATE calls SET approver_team_ids = ${escalated.approverTeamIds}, escalate_at = ${escalated.escalateAt} WHERE id = ${call.id}`);
  recordAudit(tx, auditEntry(session, call, "call_escalated", byPolicy(session), { teamIds }));
  tx.wake(topics.inbox(call.workspaceId));
  for (const hooks of callHooks) hooks.requestEscalated?.(session, escalated);
  return escalated;
}
