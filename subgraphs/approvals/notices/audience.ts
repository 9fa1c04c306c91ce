// Who is told what. Each predicate is about a row of `receivers`, and the first two about one each of `calls` and `sessions` too.
import {
  type Caller,
  isAskedToApprove,
  isWorkspaceAdmin,
  mayAnswer,
  personAt,
  seesRequest,
  teamsOf,
} from "../../../schema";
import { sql, type Sql } from "../../../store";

const person = sql`person`;

/** Where a team's rule names approvers, those who answer for the session are not troubled. */
export const namesNobody = sql`(calls.approvers IS NULL OR NOT (calls.approvers::jsonb @? '$.places[*] ? (exists(@.team) || exists(@.role))'))`;

/** Whether the receiver is told of this request. */
export const hearsOfRequest = sql`CASE
  WHEN receivers.login_id IS NOT NULL THEN EXISTS (
    SELECT FROM logins JOIN users person ON person.id = logins.user_id
    WHERE logins.id = receivers.login_id AND logins.expires_at > now() AND person.disabled_at IS NULL
      AND (${isAskedToApprove(personAt(person))} OR (${namesNobody} AND ${mayAnswer(person)})))
  WHEN receivers.team_id IS NOT NULL THEN coalesce(receivers.team_id = ANY(calls.approver_team_ids), false) OR (${namesNobody} AND EXISTS (
    SELECT FROM agents WHERE agents.id = sessions.agent_id AND agents.managing_team_id = receivers.team_id))
  ELSE true END`;

/** False for a team with no members, since nobody can say who reads its channel. */
export const allReadersSeeRequest = sql`(
  SELECT coalesce(bool_and(coalesce(${seesRequest(personAt(person))}, false)), false) FROM users person
  WHERE person.workspace_id = receivers.workspace_id AND person.disabled_at IS NULL AND CASE
    WHEN receivers.login_id IS NOT NULL THEN person.id IN (SELECT user_id FROM logins WHERE logins.id = receivers.login_id)
    WHEN receivers.team_id IS NOT NULL THEN receivers.team_id IN (${teamsOf(personAt(person))})
    ELSE true END)`;

/** A webhook is listed for its readers, and for those who manage it. */
export function seesWebhook(caller: Caller): Sql {
  return sql`(receivers.workspace_id = ${caller.workspaceId} AND receivers.login_id IS NULL
    AND (receivers.team_id IS NULL OR receivers.team_id IN (${teamsOf(caller)}) OR ${isWorkspaceAdmin(caller)}))`;
}

export function isOwnBrowser({ loginId }: Caller): Sql {
  return sql`receivers.login_id = ${loginId}`;
}
