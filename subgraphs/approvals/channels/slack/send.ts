import type { WebClient } from "@slack/web-api";
import { personAt, seesRequest, type Services } from "../../../../schema";
import { sql, type Store } from "../../../../store";
import { Answer } from "../../answers/answer";
import { requesters } from "../../answers/named-approvers";
import { Call } from "../../calls/call";
import { backoffSeconds, pauseSeconds } from "../../notices/delivery/retry";
import { requestUrl } from "../../requests/request";
import { noteProblem, type SlackApp } from "./app";
import { endedMessage, openMessage, type Shown } from "./blocks";
import {
  ATTEMPT_SECONDS,
  claimApp,
  forgetMessage,
  nextMessage,
  recordOffer,
  recordShown,
  releaseApp,
  retryLater,
  type SlackMessage,
} from "./outbox";
import { accountOf, readersOf } from "./people";
import { slackClient, slackFailure } from "./web-api";

/** With the backoff, about a day. */
const MAX_FAILURES = 150;
/** No later attempt would fare better. */
const GONE = ["message_not_found", "cant_update_message", "edit_window_closed", "is_archived"];

async function loadShown(
  { store, settings }: Services,
  call: Call,
  readers: string[] | null,
): Promise<Shown> {
  const [facts, answers] = await Promise.all([
    store.one<Pick<Shown, "agentName" | "requesterNames" | "allSee">>(sql`
      SELECT (SELECT name FROM agents WHERE agents.id = sessions.agent_id) AS agent_name,
        ARRAY(SELECT coalesce(display_name, email) FROM users WHERE users.id = ANY(${requesters})) AS requester_names,
        ${readers !== null} AND NOT EXISTS (SELECT FROM unnest(${readers}::text[]) AS reader WHERE NOT EXISTS (
          SELECT FROM users person WHERE person.email = reader AND person.workspace_id = calls.workspace_id
            AND person.disabled_at IS NULL AND ${seesRequest(personAt(sql`person`))})) AS all_see
      FROM calls JOIN sessions ON sessions.id = calls.session_id WHERE calls.id = ${call.id}`),
    store.repository(Answer).find({ where: { callId: call.id }, order: { createdAt: "ASC" } }),
  ]);
  return { ...facts, call, answers, url: requestUrl(settings, call.id) };
}

async function addressOfMember(store: Store, userId: string): Promise<string> {
  return (await store.one<{ email: string }>(sql`SELECT email FROM users WHERE id = ${userId}`)).email;
}

async function directChannel(slack: WebClient, app: SlackApp, email: string): Promise<string | undefined> {
  const users = await accountOf(slack, app, email);
  return users && (await slack.conversations.open({ users })).channel?.id;
}

/** Posts the message, or brings it up to date. */
async function show(
  services: Services,
  slack: WebClient,
  app: SlackApp,
  message: SlackMessage,
): Promise<void> {
  const { store } = services;
  const call = await store.repository(Call).findOneBy({ id: message.callId });
  if (!call || (call.state !== "pending" && !message.ts)) return forgetMessage(store, message);

  const email = message.userId && (await addressOfMember(store, message.userId));
  const channel = message.channel ?? (email && (await directChannel(slack, app, email)));
  if (!channel) {
    await noteProblem(store, app, `No account in Slack has verified the address ${email}.`);
    return forgetMessage(store, message);
  }
  const shown = await loadShown(services, call, email ? [email] : await readersOf(slack, app, channel));
  if (message.ts && call.state !== "pending") {
    await slack.chat.update({ channel, ts: message.ts, ...endedMessage(shown) });
    return forgetMessage(store, message);
  }
  const { offersAllow, ...content } = openMessage(shown, message.id);
  await recordOffer(store, message, offersAllow);
  const { ts = null } = await (message.ts
    ? slack.chat.update({ channel, ts: message.ts, ...content })
    : slack.chat.postMessage({ channel, ...content, unfurl_links: false, unfurl_media: false }));
  await recordShown(store, { ...message, channel, ts }, call.answerReceiptIds.length);
}

/** Gives the seconds for which Slack asked to be left alone. */
async function attempt(
  services: Services,
  app: SlackApp,
  message: SlackMessage,
  stop: AbortSignal,
): Promise<number> {
  const { store, settings, log } = services;
  try {
    const signal = AbortSignal.any([stop, AbortSignal.timeout(ATTEMPT_SECONDS * 1000)]);
    await show(services, await slackClient(settings, app.botToken, signal), app, message);
    return 0;
  } catch (err) {
    const failure = slackFailure(err);
    if (!failure) log.warn({ err }, "a Slack message failed, and will be tried again");
    else
      await noteProblem(
        store,
        app,
        `A message${message.userId ? "" : ` to ${message.channel}`} was not sent. ${failure.problem}`,
      );
    if (GONE.includes(failure?.code ?? "") || message.failures >= MAX_FAILURES)
      await forgetMessage(store, message);
    else await retryLater(store, message, backoffSeconds(message.failures + 1));
    return pauseSeconds(failure?.pauseSeconds?.toString());
  }
}

/** False if nothing was due, or another replica is sending. */
export async function sendNext(services: Services, app: SlackApp, stop: AbortSignal): Promise<boolean> {
  const { store } = services;
  if (!(await claimApp(store, app))) return false;
  const message = await nextMessage(store, app);
  await releaseApp(store, app, message ? await attempt(services, app, message, stop) : 0);
  return true;
}
