import { decide } from "../../../policy";
import { sql, topics } from "../../../store";
import type { LockedSession } from "../../sessions";
import { approveCall, recordAnswer } from "../answers/apply-answer";
import { byPolicy } from "../calls/actors";
import type { LockedCall } from "../calls/call";
import { hasExpired, hasPassed } from "../calls/clock";
import { loadFacts, rulesForWaiting } from "../calls/facts";
import { findCalls } from "../calls/find-calls";
import { loseCall, moveCall } from "../calls/move-call";
import { errorResult } from "../calls/result";
import { sessionSweep } from "../calls/session-sweep";
import { escalate } from "./escalate";

const isDue = sql`((state IN ('pending', 'approved') AND least(expires_at, auto_approve_at) <= now())
  OR (state = 'pending' AND escalate_at <= now()) OR (state = 'started' AND run_deadline <= now()))`;

/** A countdown that ends under rules that would not have begun it leaves an ordinary request. */
async function endCountdown(session: LockedSession, call: LockedCall): Promise<LockedCall> {
  const facts = await loadFacts(session.tx, session.row.id, call);
  if (!decide(call.effects, rulesForWaiting(session.row, call, facts)).autoApprovable) {
    session.tx.enqueue(sql`UPDATE calls SET auto_approve_at = NULL WHERE id = ${call.id}`);
    session.tx.wake(topics.inbox(call.workspaceId));
    return { ...call, autoApproveAt: null };
  }
  const answeredBy = byPolicy(session);
  recordAnswer(session, call, {
    decision: "allow",
    reason: null,
    answeredBy,
    surface: null,
    receiptId: null,
    places: null,
  });
  return approveCall(session, call, answeredBy);
}

/** Makes the move that the clock calls for, if any. Expiry comes first, so an outage approves nothing. */
export async function applyDeadlines(session: LockedSession, call: LockedCall): Promise<LockedCall> {
  if (hasExpired(call)) {
    const why =
      call.state === "pending" ? "nobody answered it in time" : "it was approved, but not started in time";
    return moveCall(session, call, "expire", byPolicy(session), {
      result: errorResult(`Denied: the request expired, as ${why}.`),
    });
  }
  if (call.state === "pending" && hasPassed(call.autoApproveAt, call)) return endCountdown(session, call);
  if (call.state === "pending" && hasPassed(call.escalateAt, call)) return escalate(session, call);
  if (call.state === "started" && hasPassed(call.runDeadline, call)) return loseCall(session, call);
  return call;
}

export const settleDueCalls = sessionSweep({
  name: "settle due calls",
  everyMs: 250,
  due: sql`SELECT DISTINCT workspace_id, session_id FROM calls WHERE ${isDue}`,
  async settle(session) {
    for (const call of await findCalls(session, isDue)) await applyDeadlines(session, call);
  },
});
