// How a stored event is shown: as GraphQL's typed fields, and as the `data` that /v1 spells out.
import { z } from "zod";
import { isFailure, resultSubtype } from "../turns/turn";
import { UNKNOWN_OUTCOME } from "./call-state";
import type { EventContent, StoredEvent } from "./stored";

type Result = NonNullable<StoredEvent["result"]>;

const LATE_DENIAL = "Denied, but too late: it had been approved in the terminal, and ran.";

/** A late report replaces an unknown outcome, or a denial that came after a Yes in the terminal. */
function resultOf({ result, detail }: StoredEvent): Result {
  const wasDenied = "state" in detail && detail.state === "denied";
  return result ?? { isError: true, content: wasDenied ? LATE_DENIAL : UNKNOWN_OUTCOME };
}

export function typedFields(event: StoredEvent): object {
  const { type, detail, callId: requestId, toolUseId, tool, input } = event;
  switch (type) {
    case "assistant":
      return { text: detail.text, parentToolUseId: detail.parentCallId };
    case "tool_use":
      return { ...detail, toolUseId, tool, input, parentToolUseId: detail.parentCallId };
    case "question":
      return { toolUseId, requestId };
    case "call_state":
      return { ...detail, toolUseId, requestId, link: event.result?.link };
    case "tool_result":
      return { ...detail, toolUseId, ...resultOf(event) };
    case "result":
      return { outcome: detail.outcome, isError: isFailure(detail.outcome) };
    default:
      return detail;
  }
}

export function v1Data(event: StoredEvent): object {
  const { type, detail, callId, toolUseId, tool, input } = event;
  switch (type) {
    case "system":
    case "error":
      return detail;
    case "assistant": {
      const { text } = detail;
      const message = { content: [{ type: "text", text }] };
      return { type, text, message, parent_tool_use_id: detail.parentCallId };
    }
    case "tool_use": {
      const call = { id: toolUseId, name: tool, input };
      const message = { content: [{ type, ...call }] };
      const marks = { confined: detail.confined, would_ask: detail.wouldAsk };
      return {
        type: "assistant",
        tool_call: call,
        message,
        parent_tool_use_id: detail.parentCallId,
        ...marks,
      };
    }
    case "question":
      return {
        request_id: callId,
        tool_use_id: toolUseId,
        ...(event.isQuestion ? { kind: "question" } : { kind: "permission", tool }),
        input,
        expires_at: detail.expiresAt,
      };
    case "call_state": {
      const { state, cause, answeredBy: actor } = detail;
      return {
        tool_use_id: toolUseId,
        request_id: callId,
        state,
        cause,
        answered_by: actor && {
          principal: actor.principal,
          actor_user_id: actor.actorUserId,
          agent_id: actor.agentId,
          display_name: actor.displayName,
        },
        link: event.result?.link ?? undefined,
      };
    }
    case "tool_result": {
      const { isError, content, link } = resultOf(event);
      return {
        type,
        tool_use_id: toolUseId,
        is_error: isError,
        content,
        tool_result: { tool_call_id: toolUseId, is_error: isError, text: content },
        state: detail.state,
        link: link ?? undefined,
      };
    }
    case "status":
      return { phase: detail.phase, admission_state: detail.admissionState };
    case "result": {
      const { outcome, terminalReason, inputTokens, outputTokens } = detail;
      const isError = isFailure(outcome);
      return {
        type,
        subtype: resultSubtype(outcome),
        is_error: isError,
        usage: { input_tokens: inputTokens, output_tokens: outputTokens },
        turn: {
          outcome,
          is_error: isError,
          terminal_reason: terminalReason,
          tokens: inputTokens + outputTokens,
        },
      };
    }
  }
}

const modelText = z.object({
  text: z.string().catch(""),
  parent_tool_use_id: z.string().nullable().catch(null),
});

/** A worker sends its events in the spelling of /v1. */
export function fromEngine(type: "system" | "assistant" | "error", data: object): EventContent {
  if (type !== "assistant") return { type, detail: data };
  const { text, parent_tool_use_id: parentCallId } = modelText.parse(data);
  return { type, detail: { text, parentCallId } };
}
