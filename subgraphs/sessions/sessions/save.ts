// The statement that writes what locked sessions have gathered: their new events, and their rows.
import { recordSet, type SetStatement, sql } from "../../../store";
import type { EventContent } from "../events/stored";
import type { Session } from "./session";

export interface NewEvent {
  sessionId: string;
  workspaceId: string;
  number: number;
  turnId: number | null;
  attemptNumber: number | null;
  type: EventContent["type"];
  /** An engine's name for the event, by which a repeat is known. */
  key?: string | null;
  callId?: string;
  detail: object;
  size: number;
}

const CHANGEABLE = {
  activity: "text",
  admissionState: "text",
  revision: "integer",
  openRequests: "integer",
  currentTurnId: "integer",
  isolation: "text",
  checkpoint: "text",
  checkpointRevision: "integer",
};

export type Changeable = keyof typeof CHANGEABLE;

type SavedRow = Pick<Session, "id" | "lastEventNumber" | Changeable>;

const sessionRows = recordSet<SavedRow>({ id: "uuid", lastEventNumber: "integer", ...CHANGEABLE });

const eventRows = recordSet<NewEvent>({
  sessionId: "uuid",
  workspaceId: "uuid",
  number: "integer",
  turnId: "integer",
  attemptNumber: "integer",
  type: "text",
  key: "text",
  callId: "uuid",
  detail: "json",
  size: "integer",
});

// The last condition leads the planner to the index, however many rows it expects.
const { text } = sql`
  WITH appended AS (
    INSERT INTO events (session_id, workspace_id, number, turn_id, attempt_number, type, key, call_id, detail, size)
    SELECT session_id, workspace_id, number, turn_id, attempt_number, type, key, call_id, detail, size
    FROM (${eventRows.select}) event
  ), saved AS (${sessionRows.select})
  UPDATE sessions SET activity = saved.activity, admission_state = saved.admission_state, revision = saved.revision,
    open_requests = saved.open_requests, current_turn_id = saved.current_turn_id, isolation = saved.isolation,
    checkpoint = saved.checkpoint, checkpoint_revision = saved.checkpoint_revision,
    last_event_number = saved.last_event_number, updated_at = now(),
    last_event_at = CASE WHEN saved.last_event_number > sessions.last_event_number THEN now() ELSE last_event_at END
  FROM saved WHERE sessions.id = saved.id AND sessions.id = ANY(ARRAY(SELECT id FROM saved))`;

export const saveSessions: SetStatement<{ row: SavedRow; events: NewEvent[] }> = (changes) => ({
  text,
  values: [
    eventRows.encode(changes.flatMap(({ events }) => events)),
    sessionRows.encode(changes.map(({ row }) => row)),
  ],
});
