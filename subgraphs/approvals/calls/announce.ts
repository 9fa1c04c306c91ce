// The events and audit entries that tell of a call.
import type { Actor } from "../../../schema";
import { jsonText, topics } from "../../../store";
import type { AuditAction, recordAudit } from "../../access-control";
import type { LockedSession } from "../../sessions";
import type { Call } from "./call";
import { callHooks } from "./hooks";

export function auditEntry(
  { row }: LockedSession,
  call: Call,
  action: AuditAction,
  actor: Actor,
  detail: object = {},
): Parameters<typeof recordAudit>[1] {
  const { workspaceId, sessionId, id: callId, tool, inputDigest } = call;
  return {
    workspaceId,
    sessionId,
    agentId: row.agentId,
    callId,
    action,
    actor,
    detail: { tool, inputDigest, ...detail },
  };
}

/** What only the calls of a confined or a watching session have to say. */
export function marksOf({ confined, wouldAsk }: Call): { confined?: boolean; wouldAsk?: true } {
  return { ...(confined !== null && { confined }), ...(wouldAsk && { wouldAsk }) };
}

function showingInput({ id, input }: Call): { callId: string; sizeInCall: number } {
  return { callId: id, sizeInCall: jsonText(input).length };
}

function showingResult({ id, result }: Call): { callId: string; sizeInCall?: number } {
  return { callId: id, sizeInCall: result?.content.length };
}

export function announceProposal(session: LockedSession, call: Call, parentCallId: string | null): void {
  session.emit({ type: "tool_use", detail: { parentCallId, ...marksOf(call) } }, showingInput(call));
}

export function announceRequest(session: LockedSession, call: Call): void {
  session.emit(
    { type: "question", detail: { expiresAt: call.expiresAt?.toISOString() } },
    showingInput(call),
  );
  session.update({ openRequests: session.row.openRequests + 1 });
  session.tx.wake(topics.inbox(call.workspaceId));
  for (const hooks of callHooks) hooks.requestOpened?.(session, call);
}

export function announceState(session: LockedSession, call: Call, answeredBy?: Actor): void {
  const detail = { state: call.state, cause: call.cause ?? undefined, answeredBy };
  session.emit({ type: "call_state", detail }, showingResult(call));
}

export function announceResult(session: LockedSession, call: Call): void {
  if (call.result) session.emit({ type: "tool_result", detail: { state: call.state } }, showingResult(call));
}
