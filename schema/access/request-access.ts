// A request is seen and answered by those of its session, and by those whom a team's rule names for it.
import { sql, type Sql } from "../../store";
import type { RequestContext } from "../context";
import { enumType, type ValueOf } from "../enums";
import { type ApiError, forbidden, type ForbiddenReason, notFound } from "../errors";
import { rowLoader } from "../loaders";
import { confirmable } from "./confirm";
import {
  answerRefusal,
  createdSession,
  isWorkspaceAdmin,
  seesSession,
  type Subject,
  teamsOf,
} from "./predicates";
import { sessionRefusal } from "./session-access";

export const RequestAccessLevel = enumType("RequestAccessLevel", "What someone may do with a request.", {
  see:
    "Those who see its session, and the approvers whom a team's rule names or has escalated it to. " +
    "To anyone else it is NOT_FOUND.",
  answer:
    "Those approvers, and those with ANSWER on its session. Where a team's rule asks, no agent key answers. " +
    "Where it names approvers, only they approve, and never a request of their own; the others can deny.",
});
export type RequestAccessLevel = ValueOf<typeof RequestAccessLevel>;

/** Whether a team's rule asks the subject about a row of `calls`. */
export function isAskedToApprove(subject: Subject): Sql {
  return sql`coalesce(calls.approver_team_ids IS NOT NULL AND calls.workspace_id = ${subject.workspaceId}
    AND (calls.approver_team_ids && ARRAY(${teamsOf(subject)}) OR (calls.admins_approve AND ${isWorkspaceAdmin(subject)})), false)`;
}

/** About a row of `calls` and its row of `sessions`. */
export function seesRequest(subject: Subject): Sql {
  return sql`(${seesSession(subject)} OR ${isAskedToApprove(subject)})`;
}

/** Given sight of such rows: null if the subject may answer, else the ForbiddenReason. */
export function requestAnswerRefusal(subject: Subject): Sql {
  return subject.agentId
    ? sql`coalesce(${answerRefusal(subject)}, CASE WHEN calls.approvers IS NOT NULL THEN 'role' END)`
    : sql`CASE WHEN NOT ${isAskedToApprove(subject)} THEN ${answerRefusal(subject)} END`;
}

const loadSight = rowLoader<{ id: string; sessionId: string; refusal: ForbiddenReason | null }>(
  "id",
  (ids, { caller }) => sql`
    SELECT calls.id, session_id, ${requestAnswerRefusal(caller)} AS refusal FROM calls JOIN sessions ON sessions.id = session_id
    WHERE calls.id = ANY(${ids}) AND ${seesRequest(caller)}`,
);

/** Null when the caller has that level of access to the request. */
export async function requestRefusal(
  ctx: RequestContext,
  level: RequestAccessLevel,
  requestId: string,
): Promise<ApiError | null> {
  const sight = await loadSight(ctx, requestId);
  if (!sight) return notFound("request");
  if (level === "see" || !sight.refusal) return null;
  return (
    (await sessionRefusal(ctx, "answer", sight.sessionId, "request")) ??
    forbidden(
      sight.refusal,
      "A team's rule asks for this, so a person must answer it, and an agent key is not one.",
    )
  );
}

const loadOwn = rowLoader<{ id: string }>(
  "id",
  (ids, { caller }) => sql`SELECT calls.id FROM calls JOIN sessions ON sessions.id = session_id
    WHERE calls.id = ANY(${ids}) AND ${createdSession(caller)}`,
);

export const checkRequestAccess = confirmable(
  async (ctx: RequestContext, level: RequestAccessLevel, requestId: string) => {
    // A person always answers for a session that they started, and PostgreSQL takes long to set up the whole rule.
    if (level === "answer" && !ctx.caller.agentId && (await loadOwn(ctx, requestId))) return;
    const refusal = await requestRefusal(ctx, level, requestId);
    if (refusal) throw refusal;
  },
);

/** For a request that the caller sees. */
export async function requestsSessionId(ctx: RequestContext, requestId: string): Promise<string | undefined> {
  return (await loadSight(ctx, requestId))?.sessionId;
}
