import {
  Args,
  ArgsType,
  connectionOf,
  Ctx,
  Field,
  FieldResolver,
  ID,
  OPTIONAL,
  type Page,
  PageArgs,
  paginate,
  Query,
  type RequestContext,
  Resolver,
  Root,
  rowLoader,
  Scoped,
  seesSession,
} from "../../../schema";
import { sql, uuidOrNull } from "../../../store";
import { isOwnBrowser, seesWebhook } from "./audience";
import { Notice, NoticeState } from "./notice";
import { type Receiver, ReceiverKind } from "./receiver";

const NoticeConnection = connectionOf(Notice);

@ArgsType()
class NoticesArgs extends PageArgs {
  @Field(() => ID, "Only this webhook's.", OPTIONAL)
  webhookId?: string | null;

  @Field(() => NoticeState, "Only those in this state.", OPTIONAL)
  state?: NoticeState | null;
}

const loadReceiver = rowLoader<Pick<Receiver, "id" | "kind" | "name">>(
  "id",
  (ids) => sql`SELECT id, kind, name FROM receivers WHERE id = ANY(${ids})`,
);

const loadSeenSummary = rowLoader<{ id: string; summary: string }>(
  "id",
  (ids, { caller }) => sql`
    SELECT calls.id, calls.summary FROM calls JOIN sessions ON sessions.id = calls.session_id
    WHERE calls.id = ANY(${ids}) AND ${seesSession(caller)}`,
);

@Resolver(() => Notice)
export class NoticeLogResolver {
  @Query(
    () => NoticeConnection,
    "The delivery log of the webhooks that one sees and of this browser, newest first. It goes back 30 days.",
  )
  @Scoped("workspace:manage")
  notices(@Args(() => NoticesArgs) args: NoticesArgs, @Ctx() ctx: RequestContext): Promise<Page<Notice>> {
    const { caller } = ctx;
    const { webhookId, state } = args;
    return paginate(ctx, args, {
      select: sql`notices.*`,
      from: sql`notices JOIN receivers ON receivers.id = notices.receiver_id`,
      where: sql`notices.workspace_id = ${caller.workspaceId} AND (${seesWebhook(caller)} OR ${isOwnBrowser(caller)})
        AND ${webhookId ? sql`receivers.id = ${uuidOrNull(webhookId)}` : sql`true`}
        AND ${state ? sql`notices.state = ${state}` : sql`true`}`,
      orderBy: ["notices.created_at", "notices.id"],
      descending: true,
    });
  }

  @FieldResolver(() => ReceiverKind, "What kind of receiver it is for.", OPTIONAL)
  async receiverKind(@Root() notice: Notice, @Ctx() ctx: RequestContext): Promise<ReceiverKind | undefined> {
    return (await loadReceiver(ctx, notice.receiverId))?.kind;
  }

  @FieldResolver(() => String, "Its receiver's name.", OPTIONAL)
  async receiverName(@Root() notice: Notice, @Ctx() ctx: RequestContext): Promise<string | undefined> {
    return (await loadReceiver(ctx, notice.receiverId))?.name;
  }

  @FieldResolver(() => ID, "Its webhook. Null for Web Push.", OPTIONAL)
  async webhookId(@Root() notice: Notice, @Ctx() ctx: RequestContext): Promise<string | undefined> {
    const receiver = await loadReceiver(ctx, notice.receiverId);
    return receiver?.kind === "web_push" ? undefined : receiver?.id;
  }

  @FieldResolver(
    () => String,
    "Its request's summary, for a caller who sees the session and has the scope `sessions:read`.",
    OPTIONAL,
  )
  async summary(@Root() { callId }: Notice, @Ctx() ctx: RequestContext): Promise<string | undefined> {
    if (callId === null || !ctx.caller.scopes.includes("sessions:read")) return undefined;
    return (await loadSeenSummary(ctx, callId))?.summary;
  }
}
