import { credentialIsLive, invalid, type RequestContext, seesSession } from "../../../schema";
import { sql, topics } from "../../../store";
import { loadSession } from "../sessions/session";
import { attemptId } from "../turns/turn";
import { eventCursor, type EventType, type SessionEvent } from "./event";
import { typedFields, v1Data } from "./present";
import { type StoredEvent, withCalls } from "./stored";

const BATCH = 100;
/** A subscriber that stops reading keeps its batch in memory, so large events come a few at a time. */
const BATCH_BYTES = 128 * 1024;

export interface StreamArgs {
  sessionId: string;
  after?: string | null;
  types?: EventType[] | null;
}

type Row = StoredEvent &
  Pick<SessionEvent, "turnId" | "occurredAt"> & {
    /** Null in the one row that comes when there is no event. */
    number: number | null;
    attemptNumber: number | null;
    lastEventNumber: number;
  };

/** Reads the events and the viewer's access in one snapshot. There is no row once access is lost. */
function readBatch(
  { store, caller }: RequestContext,
  sessionId: string,
  after: number,
  types: EventType[] | null,
): Promise<Row[]> {
  const batch = sql`
    SELECT * FROM (
      SELECT *, sum(size) OVER (ORDER BY number) - size AS size_before
      FROM events WHERE session_id = sessions.id AND number > ${after} AND coalesce(type = ANY(${types}), true)
      ORDER BY number LIMIT ${BATCH}
    ) next WHERE size_before < ${BATCH_BYTES}`;
  return store.rows(sql`
    SELECT batch.*, sessions.last_event_number FROM sessions LEFT JOIN LATERAL (${withCalls(batch)}) batch ON true
    WHERE sessions.id = ${sessionId} AND ${seesSession(caller)} AND ${credentialIsLive(caller)} ORDER BY batch.number`);
}

async function* follow(
  ctx: RequestContext,
  sessionId: string,
  after: number,
  types: EventType[] | null,
): AsyncGenerator<SessionEvent> {
  const { signal } = ctx.request;
  const watch = ctx.store.wakeups.watch(topics.session(sessionId), topics.access(ctx.caller.workspaceId));
  try {
    while (!signal.aborted) {
      const rows = await readBatch(ctx, sessionId, after, types);
      const last = rows.at(-1);
      if (!last) return;
      for (const event of rows) {
        if (event.number === null) continue;
        yield {
          ...typedFields(event),
          cursor: eventCursor(event.number),
          type: event.type,
          sessionId,
          turnId: event.turnId,
          attemptId: attemptId(event.attemptNumber),
          occurredAt: event.occurredAt,
          data: v1Data(event),
        };
      }
      const isBehind = last.number !== null && last.number < last.lastEventNumber;
      after = isBehind ? Number(last.number) : last.lastEventNumber;
      if (!isBehind) await watch.sleepAndGather(signal);
    }
  } finally {
    watch.close();
  }
}

export async function openEventStream(
  ctx: RequestContext,
  { sessionId, after, types = null }: StreamArgs,
): Promise<AsyncIterable<SessionEvent>> {
  const number = after ? parseInt(/^ev_([0-9a-z]+)$/.exec(after)?.[1] ?? "", 36) : 0;
  const session = await loadSession(ctx, sessionId);
  if (!session || !(number <= session.lastEventNumber)) {
    throw invalid({ path: "after", message: "is not the id of an event of this session" });
  }
  return follow(ctx, session.id, number, types);
}
