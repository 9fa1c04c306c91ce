import { countsAs, MAX_SESSION_TOOLS } from "../../../policy";
import { notFound } from "../../../schema";
import {
  columnsOf,
  jsonText,
  lookup,
  rememberJsonText,
  sql,
  type Sql,
  topics,
  type Transaction,
} from "../../../store";
import { sharedWorkspaceLock } from "../../access-control";
import type { EventContent } from "../events/stored";
import { type Changeable, type NewEvent, saveSessions } from "./save";
import { Session, type SessionStatus } from "./session";

export interface SessionKey {
  workspaceId: string;
  sessionId: string;
}

/** What only readers look at. Every call locks its session, so these would be read for nothing. */
const ONLY_SHOWN = [
  "channel",
  "status",
  "lastEventAt",
  "createdAt",
  "updatedAt",
  "overseen",
  "externalId",
  "releaseVersionNo",
  "releaseLabel",
  "baseProfileId",
  "runtimeVersion",
  "shareScope",
] as const;

export type LockedRow = Omit<Session, (typeof ONLY_SHOWN)[number]>;

/** The turn and attempt that an event belongs to. */
type EventOrigin = Pick<NewEvent, "turnId" | "attemptNumber">;

interface EventOptions extends Pick<NewEvent, "key" | "callId"> {
  /** The length of the input or result that a reader will take from that call. */
  sizeInCall?: number;
}

function statusOf({ openRequests, activity }: LockedRow): SessionStatus {
  return openRequests > 0 ? "needs_input" : activity;
}

/**
 * A session whose row this transaction has locked, which also guards its turns, calls and events.
 * Changes gather here and are written in one statement, so event numbers have no gaps.
 */
export class LockedSession {
  private readonly events: NewEvent[] = [];
  private announced: Pick<Session, "status" | "admissionState">;
  private origin: EventOrigin;
  private changed = false;

  constructor(
    readonly tx: Transaction,
    private current: LockedRow,
  ) {
    this.announced = { status: statusOf(current), admissionState: current.admissionState };
    this.origin = { turnId: current.currentTurnId, attemptNumber: null };
  }

  get row(): Readonly<LockedRow> {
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

  emit({ type, detail }: EventContent, { sizeInCall = 0, ...options }: EventOptions = {}): void {
    const { id: sessionId, workspaceId, lastEventNumber } = this.current;
    const number = lastEventNumber + this.events.length + 1;
    rememberJsonText(detail);
    const size = jsonText(detail).length + sizeInCall;
    this.events.push({ sessionId, workspaceId, number, type, detail, size, ...this.origin, ...options });
    this.changed = true;
  }

  /** Emits the session's status if it has changed. `save` does so too. */
  announceStatus(): void {
    const { announced, row } = this;
    const [status, { admissionState }] = [statusOf(row), row];
    if (status === announced.status && admissionState === announced.admissionState) return;
    this.emit({ type: "status", detail: { phase: status, admissionState } });
    this.announced = { status, admissionState };
  }

  save(): void {
    if (!this.changed) return;
    this.announceStatus();
    const { row, events } = this;
    const lastEventNumber = row.lastEventNumber + events.length;
    this.tx.enqueueItem(saveSessions, { row: { ...row, lastEventNumber }, events });
    this.tx.wake(topics.session(row.id));
  }
}

// A row is locked only once the join has produced it, and so after the workspace.
const locking = (skipping: Sql) =>
  lookup<SessionKey, LockedRow>(
    { workspaceId: "uuid", sessionId: "uuid" },
    sql`SELECT ${columnsOf(Session, ONLY_SHOWN)} FROM (${sharedWorkspaceLock(sql`wanted.workspace_id::text`)}) AS workspace, sessions
      WHERE id = wanted.session_id AND workspace_id = wanted.workspace_id FOR NO KEY UPDATE OF sessions ${skipping}`,
  );
const [waitForLock, lockIfFree] = [locking(sql``), locking(sql`SKIP LOCKED`)];

/** Locks the workspace (shared) and then the session. The caller must `save` it. */
export async function lockSession(
  tx: Transaction,
  { workspaceId, sessionId }: SessionKey,
): Promise<LockedSession> {
  const row = await tx.lookUp(tx.isShared ? lockIfFree : waitForLock, { workspaceId, sessionId });
  if (row) return new LockedSession(tx, row);
  tx.requireOwn();
  throw notFound("session");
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
