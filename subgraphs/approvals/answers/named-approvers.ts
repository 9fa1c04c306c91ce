// Whether someone may approve a request that a team's rule asks for, and whether enough people have.
import { approvalsLeft } from "../../../policy";
import {
  type ApiError,
  forbidden,
  isWorkspaceAdmin,
  mayAnswer,
  personAt,
  type RequestContext,
  rowLoader,
  teamsOf,
} from "../../../schema";
import { sql, type Sql } from "../../../store";
import type { CallOutline } from "../calls/contents";
import { type Approvers, placesOpenTo, type Candidate } from "../team-rules/approvers";
import { loadAnswers } from "./answer";

const person = sql`person`;

/** The people behind a row of `calls`, with its row of `sessions`. */
export const requesters = sql`ARRAY(
  SELECT coalesce(user_id, (SELECT created_by FROM api_keys WHERE api_keys.id = key_id)) FROM (
    SELECT sessions.created_by_user_id, sessions.created_by_key_id
    UNION ALL SELECT sent_by_user_id, sent_by_key_id FROM turns WHERE turns.session_id = calls.session_id AND turns.id = calls.turn_id
    UNION ALL SELECT (requested_by->>'actorUserId')::uuid, (requested_by->'principal'->>'id')::uuid FROM pushes WHERE pushes.id = calls.id
  ) party (user_id, key_id))`;

/** The columns of a `Candidate`, for a row of `users` called `person`, and rows of `calls` and `sessions`. */
export const candidateColumns: Sql = sql`ARRAY(${teamsOf(personAt(person))} AND mine.team_id = ANY(calls.approver_team_ids) ORDER BY 1) AS team_ids,
  ${isWorkspaceAdmin(personAt(person))} AS is_admin, coalesce(person.id = ANY(${requesters}), false) AS is_requester,
  ${mayAnswer(person)} AS answers_for_session`;

export const ageSeconds = sql`extract(epoch FROM clock_timestamp() - calls.created_at)::float8 AS age_seconds`;

const loadOwnCandidate = rowLoader<Candidate & { id: string; ageSeconds: number }>(
  "id",
  (ids, { caller }) => sql`
    SELECT calls.id, ${ageSeconds}, ${candidateColumns} FROM calls JOIN sessions ON sessions.id = calls.session_id, users person
    WHERE calls.id = ANY(${ids}) AND person.id = ${caller.userId}`,
);

/** The places that the caller may fill, by their teams and role as they are now. */
export async function callersPlaces(
  ctx: RequestContext,
  call: CallOutline,
  approvers: Approvers,
): Promise<number[]> {
  const own = await loadOwnCandidate(ctx, call.id);
  return own ? placesOpenTo(approvers, own, own.ageSeconds) : [];
}

/** For each approval so far, the places that its giver could fill when they gave it. */
export async function approvedPlaces(ctx: RequestContext, call: CallOutline): Promise<number[][]> {
  return (await loadAnswers(ctx, call.id)).flatMap(({ places }) => (places ? [places] : []));
}

export function describePlaces({ places, teams }: Approvers): string {
  const names = places.map(({ team, role }) =>
    team === undefined
      ? role
        ? "the workspace's owners and admins"
        : "those who answer for its session"
      : (teams[team]?.name ?? team),
  );
  return new Intl.ListFormat("en").format(new Set(names));
}

export async function namedApproverRefusal(ctx: RequestContext, call: CallOutline): Promise<ApiError | null> {
  const { approvers, approvalsNeeded } = call;
  if (!approvers) return null;
  const [own, earlier] = await Promise.all([callersPlaces(ctx, call, approvers), approvedPlaces(ctx, call)]);
  if (own.length === 0) {
    const candidate = await loadOwnCandidate(ctx, call.id);
    const isBarred =
      candidate &&
      placesOpenTo(approvers, { ...candidate, isRequester: false }, candidate.ageSeconds).length > 0;
    return isBarred
      ? forbidden(
          "self_approval",
          "This is your own request, so someone else must approve it. You can deny it.",
        )
      : forbidden(
          "role",
          `The team's rules leave this approval to ${describePlaces(approvers)}. You can deny it.`,
        );
  }
  const left = (given: number[][]): number => approvalsLeft(approvers.places.length, approvalsNeeded, given);
  return left([...earlier, own]) < left(earlier)
    ? null
    : forbidden("role", "The places that you could fill are filled. You can still deny it.");
}
