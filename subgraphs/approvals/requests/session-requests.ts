import {
  Args,
  Ctx,
  FieldResolver,
  listLoader,
  OPTIONAL,
  type Page,
  PageArgs,
  pageLoader,
  type RequestContext,
  Resolver,
  Root,
} from "../../../schema";
import { sql } from "../../../store";
import { type CallOutline, outline } from "../calls/contents";
import { sessionObstacle, UnanswerableReason } from "./answerable";
import { isOpen, Request, RequestConnection, SessionReference } from "./request";

const loadOpen = listLoader<CallOutline>(
  "sessionId",
  (ids) =>
    sql`SELECT ${outline} FROM calls WHERE session_id = ANY(${ids}) AND ${isOpen} ORDER BY created_at, id`,
);

const loadPage = pageLoader<CallOutline>((sessionId) => ({
  select: outline,
  from: sql`calls`,
  where: sql`session_id = ${sessionId} AND approvals_needed > 0`,
  orderBy: ["created_at", "id"],
}));

@Resolver(() => SessionReference)
export class SessionRequestsResolver {
  @FieldResolver(() => [Request], "Its open requests, oldest first.")
  pendingRequests(@Root() { id }: SessionReference, @Ctx() ctx: RequestContext): Promise<CallOutline[]> {
    return loadOpen(ctx, id);
  }

  @FieldResolver(() => RequestConnection, "All its requests, open or not, oldest first.")
  requests(
    @Root() { id }: SessionReference,
    @Args(() => PageArgs) page: PageArgs,
    @Ctx() ctx: RequestContext,
  ): Promise<Page<CallOutline>> {
    return loadPage(ctx, id, page);
  }

  @FieldResolver(() => Boolean, "Whether the caller may answer its requests.")
  async answerable(@Root() { id }: SessionReference, @Ctx() ctx: RequestContext): Promise<boolean> {
    return !(await sessionObstacle(ctx, id));
  }

  @FieldResolver(() => UnanswerableReason, "Why not.", OPTIONAL)
  async unanswerableReason(
    @Root() { id }: SessionReference,
    @Ctx() ctx: RequestContext,
  ): Promise<UnanswerableReason | undefined> {
    return (await sessionObstacle(ctx, id))?.reason;
  }

  @FieldResolver(() => String, "Why not, in plain words.", OPTIONAL)
  async unanswerableMessage(
    @Root() { id }: SessionReference,
    @Ctx() ctx: RequestContext,
  ): Promise<string | undefined> {
    return (await sessionObstacle(ctx, id))?.message;
  }
}
