import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import {
  ApiError,
  Check,
  Field,
  ID,
  InputType,
  invalid,
  OPTIONAL,
  packageRoot,
  type RequestContext,
} from "../../../../schema";
import { isUuid, sql, type Transaction } from "../../../../store";
import { SettingsInput, write, type Written } from "../../../access-control";
import { findApp, SlackApp } from "./app";
import { slackClient, slackFailure } from "./web-api";

export const MANIFEST = readFileSync(join(packageRoot, "schema/slack-app-manifest.json"), "utf8");
const SCOPES = (JSON.parse(MANIFEST) as { oauth_config: { scopes: { bot: string[] } } }).oauth_config.scopes
  .bot;

function token(prefix: string): z.ZodType<string> {
  return z
    .string()
    .trim()
    .regex(new RegExp(`^${prefix}[\\w-]{1,250}$`), `must be the token that starts with ${prefix}`);
}

const channelId = z
  .string()
  .trim()
  .transform((text) => (/\/archives\/(\w+)/.exec(text)?.[1] ?? text).toUpperCase())
  .pipe(
    z
      .string()
      .regex(
        /^[CG](?=.*\d)[A-Z\d]{5,30}$/,
        "must be a channel's id, such as C0123ABCD, or its link, and not its name",
      ),
  );

@InputType("The Slack channel in which a team is asked.")
class SlackChannelInput {
  @Field(() => ID, "The team.") teamId!: string;
  @Field(() => String, "The channel's id or link. The app must be in it.") channel!: string;
}

@InputType("The parts of the Slack app to change. The first time, both tokens are needed.")
export class SetSlackAppInput extends SettingsInput {
  @Field(() => String, "The app-level token, with `connections:write`. It is never shown again.", OPTIONAL)
  @Check(token("xapp-"))
  appToken?: string | null;

  @Field(() => String, "The bot's OAuth token. It is never shown again.", OPTIONAL)
  @Check(token("xoxb-"))
  botToken?: string | null;

  @Field(() => [SlackChannelInput], "Up to 100 pairs, which replace the earlier ones.", OPTIONAL)
  @Check(
    z
      .array(z.object({ channel: channelId, teamId: z.string().trim().toLowerCase() }))
      .max(100, "must have at most 100 items"),
  )
  channels?: SlackChannelInput[] | null;

  @Field(
    () => Boolean,
    "Whether approvers who are asked in no channel get a direct message. At first, true.",
    OPTIONAL,
  )
  directMessages?: boolean | null;
}

function refusedAt(path: string): (error: unknown) => never {
  return (error) => {
    const failure = slackFailure(error);
    if (!failure) throw error;
    throw failure.code
      ? invalid({ path, message: `was refused. ${failure.problem}` })
      : new ApiError("BACKEND_UNAVAILABLE", `${failure.problem} Nothing was saved.`);
  };
}

/** Asks Slack about all that is new, and gives the columns to set. */
async function confirmed(
  { settings }: RequestContext,
  input: SetSlackAppInput,
  before: SlackApp | null,
): Promise<Partial<SlackApp>> {
  const { appToken, channels, directMessages } = input;
  const botToken = input.botToken ?? before?.botToken;
  if (!botToken) throw invalid({ path: "botToken", message: "is required" });
  const slack = await slackClient(settings, botToken);
  const columns: Partial<SlackApp> = {};
  if (input.botToken) {
    const {
      bot_id: botId,
      team_id: slackTeamId,
      team: slackTeamName,
      response_metadata,
    } = await slack.auth.test().catch(refusedAt("botToken"));
    const lacking = SCOPES.filter((scope) => !response_metadata?.scopes?.includes(scope));
    if (lacking.length > 0)
      throw invalid({ path: "botToken", message: `lacks the scopes ${lacking.join(", ")}` });
    Object.assign(columns, { botToken, botId, slackTeamId, slackTeamName });
  }
  const isSameBot = before?.botId === (columns.botId ?? before?.botId) && before !== null;
  if (!appToken && !isSameBot) throw invalid({ path: "appToken", message: "is required with a new app" });
  if (appToken) {
    await (await slackClient(settings, appToken)).apps.connections.open().catch(refusedAt("appToken"));
    columns.appToken = appToken;
  }
  for (const [place, { channel }] of (channels ?? []).entries()) {
    if (isSameBot && before.channels.some((known) => known.channel === channel)) continue;
    const path = `channels.${place}.channel`;
    const about = await slack.conversations
      .info({ channel })
      .catch((error: unknown) =>
        slackFailure(error)?.code === "channel_not_found" ? null : refusedAt(path)(error),
      );
    if (!about?.channel?.is_member)
      throw invalid({ path, message: `must be a channel that the app is in. Invite it to ${channel} first` });
  }
  return {
    ...columns,
    ...(channels && { channels }),
    ...(typeof directMessages === "boolean" && { directMessages }),
  };
}

async function assertOwnTeams(
  tx: Transaction,
  workspaceId: string,
  channels: SlackChannelInput[],
): Promise<void> {
  const ids = channels.map(({ teamId }) => teamId);
  const teams = await tx.rows<{ id: string }>(
    sql`SELECT id FROM teams WHERE workspace_id = ${workspaceId} AND NOT holding AND id = ANY(${ids.filter(isUuid)})`,
  );
  const place = ids.findIndex((id) => !teams.some((team) => team.id === id));
  if (place >= 0)
    throw invalid({ path: `channels.${place}.teamId`, message: "is not a team that takes members" });
}

export async function setApp(ctx: RequestContext, input: SetSlackAppInput): Promise<Written> {
  const { workspaceId } = ctx.caller;
  const changes = await confirmed(ctx, input, await findApp(ctx.store, workspaceId));
  const target = { kind: "workspace", id: workspaceId };
  return write(ctx, { operation: "set_slack_app", target, input, detail: {} }, async (tx, receipt) => {
    await assertOwnTeams(tx, workspaceId, input.channels ?? []);
    const before = await findApp(tx, workspaceId);
    const { readyAt: _, ...app } = { channels: [], directMessages: true, ...before, ...changes };
    if (!app.botId || !app.appToken) throw invalid({ path: "botToken", message: "is required" });
    if (
      await tx.first(
        sql`SELECT FROM slack_apps WHERE bot_id = ${app.botId} AND workspace_id <> ${workspaceId}`,
      )
    )
      throw new ApiError(
        "ALREADY_EXISTS",
        "Another workspace on this server uses that Slack app. Make one for each.",
      );
    // An app can change only its own messages.
    if (app.botId !== before?.botId)
      tx.enqueue(sql`DELETE FROM slack_messages WHERE workspace_id = ${workspaceId}`);
    await tx
      .repository(SlackApp)
      .upsert({ ...app, workspaceId, problem: null, problemAt: null }, ["workspaceId"]);
    const { slackTeamName, channels, directMessages } = app;
    const tokensChanged = app.botToken !== before?.botToken || app.appToken !== before?.appToken;
    receipt.detail = { slackWorkspace: slackTeamName, channels, directMessages, tokensChanged };
    return {};
  });
}

export function removeApp(ctx: RequestContext, input: SettingsInput): Promise<Written> {
  const { workspaceId } = ctx.caller;
  const target = { kind: "workspace", id: workspaceId };
  return write(ctx, { operation: "remove_slack_app", target, input, detail: {} }, async (tx, receipt) => {
    receipt.unchanged = !(await tx.repository(SlackApp).delete({ workspaceId })).affected;
    return {};
  });
}
