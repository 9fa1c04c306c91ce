import { randomUUID } from "node:crypto";
import type { WebClient } from "@slack/web-api";
import { z } from "zod";
import { ApiError, forbidden, RequestContext, type Services, toApiError } from "../../../../schema";
import { sql, uuidOrNull } from "../../../../store";
import { type AnswerInput, answerReason, answerRequest } from "../../answers/answer-request";
import type { SlackApp } from "./app";
import { ALLOW, denialForm, DENY, REASON } from "./blocks";
import type { SlackMessage } from "./outbox";
import { addressOf } from "./people";
import { slackClient, slackFailure } from "./web-api";

const user = z.object({ id: z.string() });
const click = z.object({
  type: z.literal("block_actions"),
  user,
  trigger_id: z.string(),
  container: z.object({ channel_id: z.string() }),
  actions: z.tuple([
    z.object({ action_id: z.enum([ALLOW, DENY]), value: z.string(), action_ts: z.string() }),
  ]),
});
const denial = z.object({
  type: z.literal("view_submission"),
  user,
  view: z.object({
    id: z.string(),
    callback_id: z.literal(DENY),
    private_metadata: z.string(),
    state: z.object({
      values: z.object({ [REASON]: z.object({ [REASON]: z.object({ value: z.string().nullish() }) }) }),
    }),
  }),
});
const interaction = z.discriminatedUnion("type", [click, denial]);

export interface Envelope {
  body: unknown;
  ack: (response?: object) => Promise<void>;
}

interface SlackAnswer extends Pick<AnswerInput, "decision" | "reason"> {
  messageId: string;
  slackUserId: string;
  /** The same on every delivery of one click. */
  idempotencyKey: string;
}

async function answer(
  services: Services,
  slack: WebClient,
  app: SlackApp,
  given: SlackAnswer,
): Promise<void> {
  const { store } = services;
  const { messageId, slackUserId, reason, ...input } = given;
  const message = await store.first<SlackMessage>(
    sql`SELECT * FROM slack_messages WHERE id = ${uuidOrNull(messageId)} AND workspace_id = ${app.workspaceId}`,
  );
  if (!message) throw new ApiError("REQUEST_EXPIRED", "The request has ended.");
  if (input.decision === "allow" && !message.offersAllow)
    throw forbidden("role", "Open the request to approve it.");

  const email = await addressOf(slack, app, slackUserId);
  const member = await store.first<{ id: string }>(
    sql`SELECT id FROM users WHERE email = ${email} AND workspace_id = ${app.workspaceId} AND disabled_at IS NULL`,
  );
  if (!member)
    throw forbidden("role", "Your Slack account has no verified address that is a member's in Countersign.");
  const ctx = await RequestContext.forPerson(services, member.id, randomUUID(), async ({ db }) => {
    const stillHolds = await db.first(sql`
      SELECT FROM slack_apps JOIN users USING (workspace_id)
      WHERE bot_id = ${app.botId} AND users.id = ${member.id} AND email = ${email}`);
    if (!stillHolds) throw forbidden("role", "This Slack account no longer answers for you in Countersign.");
  });
  await answerRequest(
    ctx,
    { ...input, requestId: message.callId, reason: answerReason.parse(reason ?? "") },
    "slack",
  );
}

function explain({ log }: Services, error: unknown): string {
  const { code, message } = slackFailure(error)
    ? { code: null, message: "Slack could not say who you are. Try again." }
    : toApiError(error, log);
  return `Not recorded. ${code === "NOT_FOUND" ? "This request is not yours to answer." : message}`;
}

/** Slack wants its acknowledgement, and a form to be opened, within three seconds. */
export async function handleInteraction(
  services: Services,
  app: SlackApp,
  { body, ack }: Envelope,
): Promise<void> {
  const payload = interaction.safeParse(body).data;
  if (!payload) return ack();
  const slack = await slackClient(services.settings, app.botToken);
  const slackUserId = payload.user.id;
  const refusalOf = (given: Omit<SlackAnswer, "slackUserId">): Promise<string | null> =>
    answer(services, slack, app, { ...given, slackUserId }).then(
      () => null,
      (error: unknown) => explain(services, error),
    );

  if (payload.type === "view_submission") {
    const { id, private_metadata: messageId, state } = payload.view;
    const reason = state.values[REASON][REASON].value;
    const refusal = await refusalOf({ messageId, decision: "deny", reason, idempotencyKey: `slack ${id}` });
    // The form stays open on a refusal, so that what was typed is not lost.
    return ack(refusal ? { response_action: "errors", errors: { [REASON]: refusal } } : {});
  }

  // The click counts even if its socket has been lost since.
  await ack().catch(() => {});
  const [{ action_id, value: messageId, action_ts }] = payload.actions;
  if (action_id === DENY)
    return void (await slack.views.open({ trigger_id: payload.trigger_id, view: denialForm(messageId) }));
  const refusal = await refusalOf({ messageId, decision: "allow", idempotencyKey: `slack ${action_ts}` });
  if (refusal) {
    await slack.chat.postEphemeral({
      channel: payload.container.channel_id,
      user: slackUserId,
      text: "Not recorded.",
      blocks: [
        {
          type: "rich_text",
          elements: [{ type: "rich_text_section", elements: [{ type: "text", text: refusal }] }],
        },
      ],
    });
  }
}
