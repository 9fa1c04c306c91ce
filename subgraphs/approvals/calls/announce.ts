// The events and audit entries that tell of a call.
import type { Actor } from "../../../schema";
import { topics } from "../../../store";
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

export function announceProposal(session: LockedSession, call: Call, parentCallId: string | null): void {
  const toolCall = { id: call.toolUseId, name: call.tool, input: call.input };
  const message = { content: [{ type: "tool_use", ...toolCall }] };
  session.emit("tool_use", {
    type: "assistant",
    tool_call: toolCall,
    message,
    parent_tool_use_id: parentCallId,
  });
}

export function announceRequest(session: LockedSession, call: Call): void {
  const isQuestion = call.kind === "question";
  session.emit("question", {
    request_id: call.id,
    tool_use_id: call.toolUseId,
    kind: isQuestion ? "question" : "permission",
    tool: isQuestion ? undefined : call.tool,
    input: call.input,
    expires_at: call.expiresAt,
  });
  session.update({ openRequests: session.row.openRequests + 1 });
  session.tx.wake(topics.inbox(call.workspaceId));
  for (const hooks of callHooks) hooks.requestOpened?.(session, call);
}

export function announceState(session: LockedSession, call: Call, answeredBy?: Actor): void {
  session.emit("call_state", {
    tool_use_id: call.toolUseId,
    request_id: call.id,
    state: call.state,
    cause: call.cause ?? undefined,
    answered_by: answeredBy && {
      principal: answeredBy.principal,
      actor_user_id: answeredBy.actorUserId,
      agent_id: answeredBy.agentId,
      display_name: answeredBy.displayName,
    },
    link: call.result?.link ?? undefined,
  });
}

export function announceResult(session: LockedSession, { toolUseId, state, result }: Call): void {
  if (!result) return;
  const { isError, content, link } = result;
  session.emit("tool_result", {
    type: "tool_result",
    tool_use_id: toolUseId,
    is_error: isError,
    content,
    tool_result: { tool_call_id: toolUseId, is_error: isError, text: content },
    state,
    link: link ?? undefined,
  });
}
