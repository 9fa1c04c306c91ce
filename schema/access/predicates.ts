// Each predicate is about the row of the table that it names, and reads roles, teams and settings as
// they are when its statement runs. Lists, counts, streams and directives all use these same ones.
import { raw, sql, type Sql } from "../../store";
import { type AgentAccessLevel, standingsAllowed } from "./matrix";
import type { Caller } from "./viewer";

/** Who a predicate is about: a caller, or any person whose id and workspace are SQL expressions. */
export type Subject = Pick<Caller, "keyId" | "agentId"> & {
  workspaceId: string | Sql;
  userId: string | Sql | null;
};

export function roleOf({ userId }: Subject): Sql {
  return sql`(SELECT me.role FROM users me WHERE me.id = ${userId})`;
}

export function isWorkspaceAdmin(subject: Subject): Sql {
  return sql`coalesce(${roleOf(subject)} IN ('owner', 'admin'), false)`;
}

export function teamsOf({ userId }: Subject): Sql {
  return sql`SELECT mine.team_id FROM team_members mine WHERE mine.user_id = ${userId}`;
}

/** The subject's row of the matrix for a row of `agents`. */
export function agentStanding(subject: Subject): Sql {
  if (subject.agentId) {
    return sql`CASE WHEN agents.id = ${subject.agentId} THEN 'its_own_key' ELSE 'other_agents_key' END`;
  }
  return sql`CASE
    WHEN ${isWorkspaceAdmin(subject)} THEN 'workspace_admin'
    WHEN agents.managing_team_id IN (${teamsOf(subject)} AND mine.role = 'lead') OR agents.id IN (
      SELECT assigned.agent_id FROM agent_administrators assigned
      WHERE assigned.user_id = ${subject.userId} OR assigned.team_id = ANY(ARRAY(${teamsOf(subject)}))
    ) THEN 'administrator'
    WHEN agents.managing_team_id IN (${teamsOf(subject)}) THEN 'team_member'
    ELSE 'outsider_' || (SELECT home.agent_outsider_access FROM workspaces home WHERE home.id = ${subject.workspaceId})
  END`;
}

/** Holds for archived agents too, whose sessions and receipts live on. */
export function standingAllows(subject: Subject, level: AgentAccessLevel): Sql {
  const standings = raw(
    standingsAllowed(level)
      .map((standing) => `'${standing}'`)
      .join(),
  );
  return sql`(agents.workspace_id = ${subject.workspaceId} AND ${agentStanding(subject)} IN (${standings}))`;
}

export function agentAllows(subject: Subject, level: AgentAccessLevel): Sql {
  return sql`(agents.status <> 'archived' AND ${standingAllows(subject, level)})`;
}

/** Whether a row of `sessions` belongs to an agent at which the subject has that level. */
export function sessionsAgentAllows(subject: Subject, level: AgentAccessLevel): Sql {
  return sql`coalesce(sessions.agent_id IN (SELECT agents.id FROM agents WHERE ${standingAllows(subject, level)}), false)`;
}

/** A person and their personal keys are one creator. */
export function createdSession(subject: Subject): Sql {
  return subject.agentId
    ? sql`coalesce(sessions.created_by_key_id = ${subject.keyId}, false)`
    : sql`coalesce(sessions.created_by_user_id = ${subject.userId}, false)`;
}

/** Whether a `workspace` share of this agent's sessions reaches only those inside it. */
export const agentLimitsAudience = sql`(
  (SELECT home.agent_outsider_session_visibility FROM workspaces home WHERE home.id = agents.workspace_id) = 'managing_team'
  AND NOT EXISTS (SELECT FROM teams WHERE teams.id = agents.managing_team_id AND teams.holding))`;

function agentsSharingWith(subject: Subject): Sql {
  return sql`SELECT agents.id FROM agents WHERE agents.workspace_id = ${subject.workspaceId}
    AND (${standingAllows(subject, "read_settings")} OR NOT ${agentLimitsAudience})`;
}

/**
 * Those to whom a row of `sessions` is shown, as a text array. Whoever sees it is in one of them, by `audiencesOf`.
 * The two narrow a search and grant nothing, so a new way to see a session needs a line in each.
 */
export const audiencesOfSession = sql`array_remove(
  ARRAY[sessions.created_by_user_id::text, sessions.created_by_key_id::text, CASE WHEN sessions.overseen THEN 'admins' END]
  || CASE sessions.share_scope WHEN 'people' THEN sessions.share_user_ids WHEN 'team' THEN sessions.share_team_ids
    WHEN 'workspace' THEN ARRAY[coalesce(sessions.agent_id, sessions.workspace_id)] END::text[], NULL)`;

export function audiencesOf(subject: Subject): Sql {
  if (subject.agentId) return sql`ARRAY[${subject.agentId}, ${subject.keyId}]::text[]`;
  return sql`(ARRAY[${subject.userId}, ${subject.workspaceId}]::text[]
    || ARRAY(${teamsOf(subject)} UNION ALL ${agentsSharingWith(subject)})::text[]
    || CASE WHEN ${isWorkspaceAdmin(subject)} THEN ARRAY['admins'] END)`;
}

/** As `seesSession`, in a form that an index serves, for what must read every such session. Null stands for false. */
export function findsSession(subject: Subject): Sql {
  const { workspaceId, userId, agentId } = subject;
  if (agentId)
    return sql`(sessions.agent_id = ${agentId} AND (sessions.share_scope = 'workspace' OR ${createdSession(subject)}))`;
  return sql`(sessions.workspace_id = ${workspaceId} AND (sessions.created_by_user_id = ${userId}
    OR (sessions.overseen AND sessions.workspace_id = CASE WHEN ${isWorkspaceAdmin(subject)} THEN ${workspaceId}::uuid END)
    OR (sessions.share_scope = 'people' AND sessions.share_user_ids @> ARRAY[${userId}::uuid])
    OR (sessions.share_scope = 'team' AND sessions.share_team_ids && ARRAY(${teamsOf(subject)}))
    OR (sessions.share_scope = 'workspace' AND sessions.agent_id IS NULL)
    OR (sessions.share_scope = 'workspace' AND sessions.agent_id = ANY(ARRAY(${agentsSharingWith(subject)})))))`;
}

/** It leaves the planner to walk a list in its order, and not to find and sort all that the subject sees. */
export function seesSession(subject: Subject): Sql {
  return sql`(sessions.workspace_id = ${subject.workspaceId} AND coalesce(${findsSession(subject)}, false))`;
}

/** Given sight of a row of `sessions`: null if the subject may answer for it, else the ForbiddenReason. */
export function answerRefusal(subject: Subject): Sql {
  if (subject.agentId) {
    return sql`CASE WHEN ${createdSession(subject)} OR EXISTS (
      SELECT FROM turns sent WHERE sent.session_id = sessions.id AND sent.id = sessions.current_turn_id
        AND sent.sent_by_key_id = ${subject.keyId}) THEN 'self_approval' END`;
  }
  return sql`CASE WHEN NOT (${createdSession(subject)} OR ${isWorkspaceAdmin(subject)}
    OR ${sessionsAgentAllows(subject, "change_settings")}) THEN 'role' END`;
}

/** As `answerRefusal`, for sending a message. A session that runs with no sandbox hears its owner alone. */
export function messageRefusal(subject: Subject): Sql {
  return sql`CASE WHEN (sessions.agent_id IS NOT NULL AND NOT ${sessionsAgentAllows(subject, "start_session")})
    OR (sessions.isolation = 'direct' AND NOT ${createdSession(subject)}) THEN 'role' END`;
}

/** As `answerRefusal`, for changing the share. An agent's administrators do so for its keys. */
export function shareRefusal(subject: Subject): Sql {
  return sql`CASE WHEN NOT (${createdSession(subject)}
    OR (sessions.created_by_user_id IS NULL AND ${sessionsAgentAllows(subject, "change_settings")})) THEN 'role' END`;
}

/** As `answerRefusal`, for erasing. */
export function eraseRefusal(subject: Subject): Sql {
  return sql`CASE WHEN NOT (${isWorkspaceAdmin(subject)} OR (${createdSession(subject)} AND NOT sessions.overseen)) THEN 'role' END`;
}

/** The person in a row of `users`, under this alias. */
export function personAt(alias: Sql): Subject {
  return { workspaceId: sql`${alias}.workspace_id`, userId: sql`${alias}.id`, keyId: null, agentId: null };
}

/** Whether a row of `users`, under this alias, may answer for a row of `sessions`. */
export function mayAnswer(person: Sql): Sql {
  const subject = personAt(person);
  return sql`(${person}.disabled_at IS NULL AND ${seesSession(subject)} AND ${answerRefusal(subject)} IS NULL)`;
}
