import { countsAs, MAX_SESSION_TOOLS } from "../../../policy";
import { notFound } from "../../../schema";
import { sql, topics, type Transaction } from "../../../store";
import { sharedWorkspaceLock } from "../../access-control";
import type { EventContent } from "../events/stored";
import type { Session, SessionStatus } from "./session";

export interface SessionKey {
  workspaceId: string;
  sessionId: string;
}

/** The turn and attempt that an event belongs to. */
interface EventOrigin {
  turnId: number | null;
  attemptNumber: number | null;
}

interface EventOptions {
  /** An engine's name for the event, by which a repeat is known. */
  key?: string | null;
  callId?: string;
  /** The length of the input or result that a reader will take from that call. */
  sizeInCall?: number;
}

interface NewEvent extends EventOrigin, Omit<EventOptions, "sizeInCall"> {
  type: EventContent["type"];
  detail: string;
  size: number;
}

type Changeable =
  | "activity"
  | "admissionState"
  | "revision"
  | "openRequests"
  | "currentTurnId"
  | "isolation"
  | "checkpoint"
  | "checkpointRevision";

function statusOf({ openRequests, activity }: Session): SessionStatus {
  return openRequests > 0 ? "needs_input" : activity;
}

/**
 * A session whose row this transaction has locked, which also guards its turns, calls and events.
 * Changes gather here and are written in one statement, so event numbers have no gaps.
 */
export class LockedSession {
  private readonly events: NewEvent[] = [];
  private readonly before: Session;
  private origin: EventOrigin;
  private changed = false;

  constructor(
    readonly tx: Transaction,
    private current: Session,
  ) {
    this.before = current;
    this.origin = { turnId: current.currentTurnId, attemptNumber: null };
  }

  get row(): Readonly<Session> {
    return this.current;
  }

  update(changes: Partial<Pick<Session, Changeable>>): void {
    this.current = { ...this.current, ...changes };
    this.changed = true;
  }

  noteStarted(tool: string): void {
    const { id, startedTools } = this.current;
    const name = countsAs(tool);
    if (startedTools.includes(name) || startedTools.length >= MAX_SESSION_TOOLS) return;
    this.current = { ...this.current, startedTools: [...startedTools, name] };
    this.tx.enqueue(sql`UPDATE sessions SET started_tools = started_tools || ${name}::text WHERE id = ${id}`);
  }

  /** Says whose the events from here on are. Until then they are the running turn's. */
  attribute({ turnId, attemptNumber }: EventOrigin): void {
    this.origin = { turnId, attemptNumber };
  }

  emit({ type, detail: said }: EventContent, { sizeInCall = 0, ...options }: EventOptions = {}): void {
    const detail = JSON.stringify(said);
    this.events.push({ ...this.origin, ...options, type, detail, size: detail.length + sizeInCall });
    this.changed = true;
  }

  save(): void {
    if (!this.changed) return;
    const { row, before, events } = this;
    if (statusOf(row) !== before.status || row.admissionState !== before.admissionState) {
      this.emit({ type: "status", detail: { phase: statusOf(row), admissionState: row.admissionState } });
    }
    this.tx.enqueue(sql`
      WITH appended AS (
        INSERT INTO events (session_id, workspace_id, number, turn_id, attempt_number, type, key, call_id, detail, size)
        SELECT ${row.id}, ${row.workspaceId}, ${row.lastEventNumber} + place, turn_id, attempt_number, type, key, call_id,
          detail::json, size
        FROM unnest(
          ${events.map(({ turnId }) => turnId)}::int[], ${events.map(({ attemptNumber }) => attemptNumber)}::int[],
          ${events.map(({ type }) => type)}::text[], ${events.map(({ key }) => key)}::text[],
          ${events.map(({ callId }) => callId)}::uuid[], ${events.map(({ detail }) => detail)}::text[],
          ${events.map(({ size }) => size)}::int[]
        ) WITH ORDINALITY AS event (turn_id, attempt_number, type, key, call_id, detail, size, place)
      )
      UPDATE sessions SET activity = ${row.activity}, admission_state = ${row.admissionState}, revision = ${row.revision},
        open_requests = ${row.openRequests}, current_turn_id = ${row.currentTurnId}, isolation = ${row.isolation},
        checkpoint = ${row.checkpoint}, checkpoint_revision = ${row.checkpointRevision},
        last_event_number = ${row.lastEventNumber + events.length},
        last_event_at = CASE WHEN ${events.length > 0} THEN now() ELSE last_event_at END, updated_at = now()
      WHERE id = ${row.id}`);
    this.tx.wake(topics.session(row.id));
  }
}

/** Locks the workspace (shared) and then the session. The caller must `save` it. */
export async function lockSession(
  tx: Transaction,
  { workspaceId, sessionId }: SessionKey,
): Promise<LockedSession> {
  // A row is locked only once the join has produced it, and so after the workspace.
  const row = await tx.first<Session>(sql`
    SELECT sessions.* FROM (${sharedWorkspaceLock(workspaceId)}) AS workspace, sessions
    WHERE id = ${sessionId} AND workspace_id = ${workspaceId} FOR NO KEY UPDATE OF sessions`);
  if (!row) throw notFound("session");
  return new LockedSession(tx, row);
}

/** Locks the session, does the work, and saves what it changed. */
export async function changeSession<Result>(
  tx: Transaction,
  key: SessionKey,
  work: (session: LockedSession) => Promise<Result>,
): Promise<Result> {
  const session = await lockSession(tx, key);
  const result = await work(session);
  session.save();
  return result;
}
