import { randomBytes, randomUUID } from "node:crypto";
import {
  Args,
  connectionOf,
  Ctx,
  FieldResolver,
  Input,
  invalid,
  Mutation,
  notFound,
  OPTIONAL,
  type Page,
  PageArgs,
  paginate,
  Query,
  ApiError,
  type RequestContext,
  Resolver,
  Root,
  rowLoader,
  Scoped,
  WorkspaceRole,
} from "../../../schema";
import { sql, type Sql, type Transaction, uuidOrNull } from "../../../store";
import { loadTeam, write, Written } from "../../access-control";
import { seesWebhook } from "./audience";
import { assertAllowedAddress, recordOf, removeReceiver, TestNoticePayload, testReceiver } from "./changes";
import { Notice } from "./notice";
import { Receiver } from "./receiver";
import { CreateWebhookInput, CreateWebhookPayload, Webhook, WebhookInput } from "./webhook";

// Every request that opens writes a row for each.
const MAX_WEBHOOKS = 100;

const WebhookConnection = connectionOf(Webhook);

function lastNoticeLoader(only: Sql): (ctx: RequestContext, id: string) => Promise<Notice | null> {
  return rowLoader<Notice>(
    "receiverId",
    (ids) => sql`
      SELECT last.* FROM unnest(${ids}::uuid[]) AS wanted, LATERAL (
        SELECT * FROM notices WHERE receiver_id = wanted AND ${only} ORDER BY created_at DESC LIMIT 1) last`,
  );
}

const loadLastNotice = lastNoticeLoader(sql`true`);
const loadLastTriedNotice = lastNoticeLoader(sql`attempts > 0`);

async function findWebhook({ store, caller }: RequestContext, id: string): Promise<Receiver> {
  const webhook = await store.first<Receiver>(
    sql`SELECT * FROM receivers WHERE id = ${uuidOrNull(id)} AND ${seesWebhook(caller)}`,
  );
  if (!webhook) throw notFound("webhook");
  return webhook;
}

async function assertCanHaveWebhook(tx: Transaction, workspaceId: string, teamId: string): Promise<void> {
  const team = await tx.first<{ holding: boolean }>(
    sql`SELECT holding FROM teams WHERE id = ${uuidOrNull(teamId)} AND workspace_id = ${workspaceId}`,
  );
  if (!team) throw notFound("team");
  if (team.holding) throw invalid({ path: "teamId", message: "the holding team has no members to tell" });
}

async function assertRoom(tx: Transaction, workspaceId: string): Promise<void> {
  const { count } = await tx.one<{ count: number }>(
    sql`SELECT count(*)::int FROM receivers WHERE workspace_id = ${workspaceId} AND login_id IS NULL`,
  );
  if (count >= MAX_WEBHOOKS)
    throw new ApiError("BAD_REQUEST", `A workspace can have ${MAX_WEBHOOKS} webhooks. Remove one first.`);
}

@Resolver(() => Webhook)
export class WebhookResolver {
  @Query(
    () => WebhookConnection,
    "The workspace's webhooks and those of one's teams, oldest first. Owners and admins get every team's.",
  )
  @Scoped("workspace:manage")
  webhooks(@Args(() => PageArgs) page: PageArgs, @Ctx() ctx: RequestContext): Promise<Page<Receiver>> {
    const where = seesWebhook(ctx.caller);
    return paginate(ctx, page, {
      select: sql`*`,
      from: sql`receivers`,
      where,
      orderBy: ["created_at", "id"],
    });
  }

  @FieldResolver(() => String, "Its team's name.", OPTIONAL)
  async teamName(@Root() { teamId }: Receiver, @Ctx() ctx: RequestContext): Promise<string | undefined> {
    return teamId === null ? undefined : (await loadTeam(ctx, teamId))?.name;
  }

  @FieldResolver(() => Notice, "Its newest notice.", OPTIONAL)
  lastNotice(@Root() { id }: Receiver, @Ctx() ctx: RequestContext): Promise<Notice | null> {
    return loadLastNotice(ctx, id);
  }

  @FieldResolver(() => Notice, "The newest that has been tried, which shows whether it works.", OPTIONAL)
  lastTriedNotice(@Root() { id }: Receiver, @Ctx() ctx: RequestContext): Promise<Notice | null> {
    return loadLastTriedNotice(ctx, id);
  }

  @Mutation(() => CreateWebhookPayload, "Adds a signed webhook or a Slack incoming webhook.")
  @Scoped("workspace:manage")
  @WorkspaceRole("admin")
  async createWebhook(
    @Input(() => CreateWebhookInput) input: CreateWebhookInput,
    @Ctx() ctx: RequestContext,
  ): Promise<CreateWebhookPayload> {
    const { kind, name, url, teamId = null } = input;
    assertAllowedAddress(ctx, "url", url);
    const { workspaceId } = ctx.caller;
    const secret = kind === "signed" ? `whsec_${randomBytes(32).toString("base64")}` : null;
    const receiver = { id: randomUUID(), workspaceId, kind, name, teamId, url, secret };
    const { target, detail } = recordOf(receiver);
    const change = { operation: "create_webhook", input, detail } as const;
    const { webhookId, receiptId } = await write(ctx, change, async (tx, receipt) => {
      if (teamId !== null) await assertCanHaveWebhook(tx, workspaceId, teamId);
      await assertRoom(tx, workspaceId);
      await tx.repository(Receiver).insert(receiver);
      receipt.target = target;
      return { webhookId: receiver.id };
    });
    const webhook = await findWebhook(ctx, webhookId);
    return { receiptId, webhook, secret: webhookId === receiver.id ? secret : null };
  }

  @Mutation(
    () => Written,
    "Removes a webhook, with its part of the delivery log and all that is still unsent.",
  )
  @Scoped("workspace:manage")
  @WorkspaceRole("admin")
  async deleteWebhook(
    @Input(() => WebhookInput) input: WebhookInput,
    @Ctx() ctx: RequestContext,
  ): Promise<Written> {
    return removeReceiver(ctx, "delete_webhook", await findWebhook(ctx, input.webhookId), input);
  }

  @Mutation(() => TestNoticePayload, "Sends a webhook a test notice.")
  @Scoped("workspace:manage")
  @WorkspaceRole("admin")
  async testWebhook(
    @Input(() => WebhookInput) input: WebhookInput,
    @Ctx() ctx: RequestContext,
  ): Promise<TestNoticePayload> {
    return testReceiver(ctx, "test_webhook", await findWebhook(ctx, input.webhookId), input);
  }
}
