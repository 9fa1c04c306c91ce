import { graphql, type ResultOf, type Schema } from "../../api/graphql";

export const SessionEvents = graphql(`
  subscription SessionEvents($sessionId: ID!, $after: String) {
    sessionEvents(sessionId: $sessionId, after: $after) {
      __typename
      cursor
      turnId
      occurredAt
      ... on AssistantEvent {
        text
      }
      ... on ToolUseEvent {
        toolUseId
        tool
        input
        parentToolUseId
      }
      ... on QuestionEvent {
        toolUseId
        requestId
      }
      ... on CallStateEvent {
        requestId
      }
      ... on ToolResultEvent {
        toolUseId
        state
        content
        link
      }
      ... on StatusEvent {
        admissionState
      }
      ... on ResultEvent {
        outcome
      }
      ... on ErrorEvent {
        message
      }
    }
  }
`);

export type SessionEvent = ResultOf<typeof SessionEvents>["sessionEvents"];

export interface CallItem {
  kind: "call";

  toolUseId: string;
  turnId: string | null;
  at: string;
  tool: string;
  input: Record<string, unknown>;
  bySubagent: boolean;
  /** Set once it has asked, and its card stands in its place. */
  requestId?: string;
  result?: { state: Schema<"CallState">; content: string; link: string | null };
}

export type Item =
  CallItem | { kind: "message"; turnId: string } | { kind: "reply" | "error" | "note"; text: string };

const OUTCOME_NOTES: Partial<Record<Schema<"TurnStatus">, string>> = {
  FAILED: "The turn failed",
  INTERRUPTED: "Interrupted",
  CANCELLED: "The message was cancelled",
  OUTCOME_UNKNOWN: "The turn's outcome is unknown",
};

const ADMISSION_NOTES: Record<Schema<"AdmissionState">, string> = {
  ACTIVE: "Resumed",
  PAUSED: "Paused",
  CLOSED: "Session ended",
  STOPPED: "Session terminated",
};

/** Folds a session's events into the rows of its thread. An item is replaced when it changes, and never moves. */
export class Transcript {
  readonly items: Item[] = [];
  readonly turnIds = new Set<string>();
  cursor: string | null = null;
  private readonly placeOfCall = new Map<string, number>();
  private admissionState: Schema<"AdmissionState"> = "ACTIVE";

  add(event: SessionEvent): void {
    const { cursor, turnId } = event;
    this.cursor = cursor;
    if (turnId && !this.turnIds.has(turnId)) {
      this.turnIds.add(turnId);
      this.items.push({ kind: "message", turnId });
    }
    const item = this.fold(event);
    if (item) this.items.push(item);
  }

  private fold(event: SessionEvent): Item | void {
    switch (event.__typename) {
      case "AssistantEvent":
        return event.text.trim() ? { kind: "reply", text: event.text } : undefined;
      case "ErrorEvent":
        return { kind: "error", text: event.message };
      case "ToolUseEvent":
        this.placeOfCall.set(event.toolUseId, this.items.length);
        return {
          kind: "call",
          toolUseId: event.toolUseId,
          turnId: event.turnId,
          at: event.occurredAt,
          tool: event.tool,
          input: event.input,
          bySubagent: event.parentToolUseId !== null,
        };
      case "QuestionEvent":
        return this.changeCall(event.toolUseId, { requestId: event.requestId });
      case "ToolResultEvent":
        return this.changeCall(event.toolUseId, { result: event });
      case "ResultEvent": {
        const text = OUTCOME_NOTES[event.outcome];
        return text ? { kind: "note", text } : undefined;
      }
      case "StatusEvent":
        if (!event.admissionState || event.admissionState === this.admissionState) return;
        this.admissionState = event.admissionState;
        return { kind: "note", text: ADMISSION_NOTES[event.admissionState] };
    }
  }

  private changeCall(toolUseId: string, changes: Partial<CallItem>): void {
    const place = this.placeOfCall.get(toolUseId);
    if (place !== undefined) this.items[place] = { ...(this.items[place] as CallItem), ...changes };
  }
}
