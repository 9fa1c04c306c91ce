import {
  credentialIsLive,
  enumType,
  Field,
  ObjectType,
  OPTIONAL,
  requestAnswerRefusal,
  type RequestContext,
  Resolver,
  Root,
  Scoped,
  seesRequest,
  teamsOf,
  Subscription,
  type ValueOf,
} from "../../../schema";
import { sql, topics } from "../../../store";
import { type CallOutline, outline } from "../calls/contents";
import { isOpen, Request } from "./request";

const RequestChange = enumType("RequestChange", "What happened in the inbox.", {
  opened: "A request is open. All that are open come first.",
  synced: "All that were open have been sent. Drop any other request.",
  updated: "An open request has a new answer, countdown, escalation or `answerable`.",
  closed: "A request was settled, or the viewer no longer sees it.",
});

@ObjectType("A change in the viewer's inbox.")
class PendingRequestEvent {
  @Field(() => RequestChange, "What happened.")
  change!: ValueOf<typeof RequestChange>;

  @Field(
    () => Request,
    "The request. Null for SYNCED. If the viewer no longer sees it, it is as last sent.",
    OPTIONAL,
  )
  request!: CallOutline | null;
}

interface OpenRequest {
  /** Differs whenever the viewer would be shown something else. */
  mark: string;
  request: CallOutline;
}

/** A row whose `id` is null has only its mark, as it is unchanged. */
type Row = (CallOutline | { id: null }) & { requestId: string | null; mark: string; open: boolean };

/**
 * Reads, in one snapshot, the requests that the viewer sees among the open ones and those already sent.
 * There is no row at all once the credential is dead.
 */
function readInbox({ store, caller }: RequestContext, sent: Map<string, OpenRequest>): Promise<Row[]> {
  const marks = [...sent.values()].map(({ mark }) => mark);
  return store.rows(sql`
    SELECT seen.id AS request_id, seen.mark, seen.open, changed.*
    FROM workspaces LEFT JOIN LATERAL (
      SELECT calls.id, calls.created_at, ${isOpen} AS open,
        concat_ws(' ', calls.id, ${isOpen}, cardinality(calls.answer_receipt_ids), ${requestAnswerRefusal(caller)},
          calls.escalate_at, CASE WHEN calls.approvers IS NOT NULL THEN ARRAY(${teamsOf(caller)} ORDER BY 1) END,
          calls.auto_approve_at IS NOT NULL AND workspaces.writes = 'auto_approve') AS mark
      FROM calls JOIN sessions ON sessions.id = calls.session_id
      WHERE ((calls.workspace_id = ${caller.workspaceId} AND ${isOpen}) OR calls.id = ANY(${[...sent.keys()]}))
        AND ${seesRequest(caller)}
    ) seen ON true
    LEFT JOIN (SELECT ${outline} FROM calls) changed ON changed.id = seen.id AND seen.mark <> ALL(${marks})
    WHERE workspaces.id = ${caller.workspaceId} AND ${credentialIsLive(caller)} ORDER BY seen.created_at, seen.id`);
}

/** Brings `sent` up to date, and says what changed. */
function* compare(rows: Row[], sent: Map<string, OpenRequest>): Generator<PendingRequestEvent> {
  const seen = new Set(rows.map(({ requestId }) => requestId));
  for (const [id, { request }] of sent) {
    if (seen.has(id)) continue;
    sent.delete(id);
    yield { change: "closed", request };
  }
  for (const row of rows) {
    if (row.id === null) continue;
    const change = !row.open ? "closed" : sent.has(row.id) ? "updated" : "opened";
    if (row.open) sent.set(row.id, { mark: row.mark, request: row });
    else sent.delete(row.id);
    yield { change, request: row };
  }
}

async function* followInbox(ctx: RequestContext): AsyncGenerator<PendingRequestEvent> {
  const { signal } = ctx.request;
  const { workspaceId } = ctx.caller;
  const sent = new Map<string, OpenRequest>();
  const watch = ctx.store.wakeups.watch(topics.inbox(workspaceId), topics.access(workspaceId));
  try {
    for (let isFirst = true; !signal.aborted; isFirst = false) {
      const rows = await readInbox(ctx, sent);
      if (rows.length === 0) return;
      yield* compare(rows, sent);
      if (isFirst) yield { change: "synced", request: null };
      await watch.sleepAndGather(signal);
    }
  } finally {
    watch.close();
  }
}

@Resolver()
export class InboxResolver {
  @Subscription(
    () => PendingRequestEvent,
    "The viewer's inbox: what is open now, then SYNCED, then each change.",
    followInbox,
  )
  @Scoped("sessions:read")
  pendingRequestEvents(@Root() event: PendingRequestEvent): PendingRequestEvent {
    return event;
  }
}
