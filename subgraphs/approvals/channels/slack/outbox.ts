// A row is queued in the transaction that opens its request, and goes once its message shows how that ended.
import { isAskedToApprove, mayAnswer, personAt, teamsOf } from "../../../../schema";
import { sql, type Store } from "../../../../store";
import type { LockedSession } from "../../../sessions";
import { requesters } from "../../answers/named-approvers";
import type { Call } from "../../calls/call";
import type { CallHooks } from "../../calls/hooks";
import { namesNobody } from "../../notices/audience";
import type { SlackApp } from "./app";

export const ATTEMPT_SECONDS = 20;
const MAX_DIRECT_MESSAGES = 50;

export interface SlackMessage {
  id: string;
  callId: string;
  /** Set for a direct message, whose channel is known once it is posted. */
  userId: string | null;
  channel: string | null;
  /** Slack's id for it, once it is posted. */
  ts: string | null;
  offersAllow: boolean;
  failures: number;
}

const person = sql`person`;
const subject = personAt(person);

/** Unless a rule names someone, a request that its creator can approve alone troubles nobody else. */
const isCreatorsAlone = sql`(calls.approvals_needed = 1 AND sessions.created_by_user_id IS NOT NULL)`;
const isAsked = sql`CASE WHEN ${namesNobody}
  THEN ${isAskedToApprove(subject)} OR (${mayAnswer(person)} AND (person.id = ANY(${requesters}) OR NOT ${isCreatorsAlone}))
  ELSE ${isAskedToApprove(subject)} AND (person.id = ANY(${requesters})) IS NOT TRUE END`;
const teamIsAsked = sql`(pair."teamId" = ANY(calls.approver_team_ids) OR (${namesNobody} AND NOT ${isCreatorsAlone}
  AND pair."teamId" = (SELECT managing_team_id FROM agents WHERE agents.id = sessions.agent_id)))`;

/** After an escalation, it adds those who were not asked before. */
function queueMessages({ tx }: LockedSession, call: Call): void {
  tx.enqueue(sql`
    INSERT INTO slack_messages (workspace_id, call_id, channel, user_id)
    SELECT app.workspace_id, calls.id, recipient.*
    FROM (SELECT * FROM slack_apps WHERE workspace_id = ${call.workspaceId} FOR KEY SHARE SKIP LOCKED) app,
      calls JOIN sessions ON sessions.id = calls.session_id, LATERAL (
        WITH asked AS (
          SELECT * FROM jsonb_to_recordset(app.channels) AS pair ("teamId" uuid, channel text) WHERE ${teamIsAsked})
        SELECT channel, NULL::uuid FROM asked
        UNION ALL (
          SELECT NULL, person.id FROM users person
          WHERE app.direct_messages AND person.workspace_id = app.workspace_id AND person.disabled_at IS NULL AND ${isAsked}
            AND NOT EXISTS (SELECT FROM asked WHERE "teamId" IN (${teamsOf(subject)}))
          ORDER BY person.id LIMIT ${MAX_DIRECT_MESSAGES})
      ) recipient
    WHERE calls.id = ${call.id} ON CONFLICT DO NOTHING`);
}

export const slackHooks: CallHooks = { requestOpened: queueMessages, requestEscalated: queueMessages };

/** Comparing with the call, in place of queueing each change, means that none is lost to a race with a send. */
const isOutdated = sql`slack_messages.next_attempt_at <= now() AND NOT EXISTS (
  SELECT FROM calls WHERE calls.id = slack_messages.call_id AND calls.state = 'pending'
    AND cardinality(calls.answer_receipt_ids) = slack_messages.shown_approvals)`;

/** The lease is on the app, so that it has one attempt under way across all replicas, and one pause. */
export async function claimApp(store: Store, { workspaceId }: SlackApp): Promise<boolean> {
  const claimed = await store.first(sql`
    UPDATE slack_apps SET ready_at = now() + make_interval(secs => ${ATTEMPT_SECONDS + 5}) WHERE workspace_id = (
      SELECT workspace_id FROM slack_apps WHERE workspace_id = ${workspaceId} AND ready_at <= now()
        AND EXISTS (SELECT FROM slack_messages WHERE slack_messages.workspace_id = ${workspaceId} AND ${isOutdated})
      FOR NO KEY UPDATE SKIP LOCKED)
    RETURNING true`);
  return claimed !== undefined;
}

export function releaseApp(store: Store, { workspaceId }: SlackApp, pauseSeconds: number): Promise<void> {
  return store.run(
    sql`UPDATE slack_apps SET ready_at = now() + make_interval(secs => ${pauseSeconds}) WHERE workspace_id = ${workspaceId}`,
  );
}

export function nextMessage(store: Store, { workspaceId }: SlackApp): Promise<SlackMessage | undefined> {
  return store.first(sql`
    SELECT * FROM slack_messages WHERE workspace_id = ${workspaceId} AND ${isOutdated} ORDER BY next_attempt_at LIMIT 1`);
}

/** Before the message is sent, since a click can come before Slack's reply does. */
export function recordOffer(store: Store, { id }: SlackMessage, offersAllow: boolean): Promise<void> {
  return store.run(sql`UPDATE slack_messages SET offers_allow = ${offersAllow} WHERE id = ${id}`);
}

export function recordShown(store: Store, message: SlackMessage, approvals: number): Promise<void> {
  return store.run(sql`
    UPDATE slack_messages SET channel = ${message.channel}, ts = ${message.ts},
      shown_approvals = ${approvals}, failures = 0 WHERE id = ${message.id}`);
}

export function retryLater(store: Store, { id }: SlackMessage, seconds: number): Promise<void> {
  return store.run(sql`
    UPDATE slack_messages SET failures = failures + 1, next_attempt_at = now() + make_interval(secs => ${seconds})
    WHERE id = ${id}`);
}

export function forgetMessage(store: Store, { id }: SlackMessage): Promise<void> {
  return store.run(sql`DELETE FROM slack_messages WHERE id = ${id}`);
}
