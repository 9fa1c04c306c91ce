// Events as they are stored. One that tells of a call holds the call's id, and none of its input or result.
import type { Actor } from "../../../schema";
import { sql, type Sql } from "../../../store";
import type { AdmissionState } from "../sessions/session";
import type { TurnStatus } from "../turns/turn";
import type { CallState, DenialCause } from "./call-state";

/** What each type of event says beyond its call. */
export interface EventDetails {
  /** The engine's own words, like `error`. */
  system: { subtype?: string };
  error: { message?: string };
  assistant: { text: string; parentCallId: string | null };
  tool_use: { parentCallId: string | null; confined?: boolean; wouldAsk?: true };
  question: { expiresAt?: string };
  call_state: { state: CallState; cause?: DenialCause; answeredBy?: Actor };
  tool_result: { state: CallState };
  status: { phase: string; admissionState?: AdmissionState };
  result: { outcome: TurnStatus; terminalReason: string; inputTokens: number; outputTokens: number };
}

export type EventContent = {
  [Type in keyof EventDetails]: { type: Type; detail: EventDetails[Type] };
}[keyof EventDetails];

/** What an event takes from its call. These are null for an event that has no use for them. */
interface CallParts {
  callId: string;
  toolUseId: string;
  tool: string;
  isQuestion: boolean;
  input: object;
  result: { isError: boolean; content: string; link?: string | null } | null;
}

export type StoredEvent = EventContent & CallParts;

/** Selects `StoredEvent`s from rows of `events`. A result goes only with the events of the state that it ended in. */
export function withCalls(events: Sql): Sql {
  return sql`
    SELECT event.*, calls.tool_use_id, calls.tool, calls.kind = 'question' AS is_question,
      CASE WHEN event.type IN ('tool_use', 'question') THEN calls.input END AS input,
      CASE WHEN event.type IN ('tool_result', 'call_state') THEN
        CASE WHEN event.detail->>'state' = calls.state THEN calls.result END
      END AS result
    FROM (${events}) event LEFT JOIN calls ON calls.id = event.call_id`;
}
