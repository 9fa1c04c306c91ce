import { riskyParts, startFolder } from "../../../policy";
import {
  answerRefusal,
  Arg,
  Args,
  Ctx,
  DateTime,
  FieldResolver,
  ID,
  JSONObject,
  mayAnswer,
  OPTIONAL,
  type Page,
  PageArgs,
  paginate,
  personAt,
  Query,
  RequestAccess,
  type RequestContext,
  Resolver,
  Root,
  rowLoader,
  Scoped,
  seesRequest,
  sessionRefusal,
} from "../../../schema";
import { sql } from "../../../store";
import { attemptId } from "../../sessions";
import { Answer } from "../answers/answer";
import { type CallOutline, loadEffects, loadInput, loadRules, outline } from "../calls/contents";
import { Question, questionsOf } from "../calls/questions";
import { CallResult } from "../calls/result";
import { tooFewForPlaces } from "./approvers-resolver";
import { denialObstacle, requestObstacle, UnanswerableReason } from "./answerable";
import {
  isOpen,
  loadRequest,
  Request,
  RequestConnection,
  requestUrl,
  RiskyPart,
  SessionReference,
  visibleAnswers,
} from "./request";

const loadCountingDown = rowLoader<{ id: string }>(
  "id",
  (ids) => sql`SELECT id FROM workspaces WHERE id = ANY(${ids}) AND writes = 'auto_approve'`,
);

const loadApproverCount = rowLoader<{ id: string; count: number; ifShared: number }>(
  "id",
  (ids) => sql`
    SELECT sessions.id, (SELECT count(*)::int FROM users person WHERE ${mayAnswer(sql`person`)}) AS count,
      (SELECT count(*)::int FROM users person WHERE person.workspace_id = sessions.workspace_id
        AND person.disabled_at IS NULL AND ${answerRefusal(personAt(sql`person`))} IS NULL) AS if_shared
    FROM sessions WHERE sessions.id = ANY(${ids})`,
);

@Resolver(() => Request)
export class RequestResolver {
  @Query(() => Request, "One request, open or not.", OPTIONAL)
  @Scoped("sessions:read")
  @RequestAccess("see", { id: "id" })
  request(
    @Arg("id", () => ID, "Its id.") id: string,
    @Ctx() ctx: RequestContext,
  ): Promise<CallOutline | null> {
    return loadRequest(ctx, id);
  }

  @Query(
    () => RequestConnection,
    "The inbox: the open requests of every session that the caller sees, and those that they are asked to approve, oldest first.",
  )
  @Scoped("sessions:read")
  pendingRequests(
    @Args(() => PageArgs) page: PageArgs,
    @Ctx() ctx: RequestContext,
  ): Promise<Page<CallOutline>> {
    return paginate(ctx, page, {
      select: outline,
      from: sql`calls JOIN sessions ON sessions.id = calls.session_id`,
      where: sql`calls.workspace_id = ${ctx.caller.workspaceId} AND ${isOpen} AND ${seesRequest(ctx.caller)}`,
      orderBy: ["calls.created_at", "calls.id"],
    });
  }

  @FieldResolver(() => JSONObject, "The exact parameters. What runs is this, and it cannot be edited.")
  input(@Root() call: CallOutline, @Ctx() ctx: RequestContext): Promise<object> {
    return loadInput(ctx, call);
  }

  @FieldResolver(() => SessionReference, "Its session. Null once the caller no longer sees it.", OPTIONAL)
  session(@Root() { sessionId }: CallOutline): SessionReference {
    return { id: sessionId };
  }

  @FieldResolver(() => ID, "The attempt at its turn that proposed it.", OPTIONAL)
  attemptId(@Root() { attemptNumber }: CallOutline): string | null {
    return attemptId(attemptNumber);
  }

  @FieldResolver(() => String, "The address of its page in the console.")
  url(@Root() { id }: CallOutline, @Ctx() ctx: RequestContext): string {
    return requestUrl(ctx.settings, id);
  }

  @FieldResolver(
    () => [RiskyPart],
    "Each part of a shell command that would ask on its own, and each push, the most harmful first.",
  )
  async riskyParts(@Root() call: CallOutline, @Ctx() ctx: RequestContext): Promise<RiskyPart[]> {
    if (call.redaction) return [];
    const [effects, rules] = await Promise.all([loadEffects(ctx, call), loadRules(ctx, call)]);
    return riskyParts(effects, rules, { span: call.span ?? undefined, reason: call.reason });
  }

  @FieldResolver(
    () => String,
    "The folder in which a shell command starts: from the workspace's root, which is `.`, or else absolute. Null if unknown.",
    OPTIONAL,
  )
  async folder(@Root() call: CallOutline, @Ctx() ctx: RequestContext): Promise<string | null> {
    return startFolder(await loadEffects(ctx, call));
  }

  @FieldResolver(() => [Question], "What a question asks. Null for any other kind.", OPTIONAL)
  async questions(@Root() call: CallOutline, @Ctx() ctx: RequestContext): Promise<Question[] | null> {
    return call.kind === "question" ? questionsOf(await loadInput(ctx, call)) : null;
  }

  @FieldResolver(() => DateTime, "When it approves itself. Null with no countdown.", OPTIONAL)
  async autoApproveAt(
    @Root() { autoApproveAt, workspaceId }: CallOutline,
    @Ctx() ctx: RequestContext,
  ): Promise<Date | null> {
    return autoApproveAt && (await loadCountingDown(ctx, workspaceId)) ? autoApproveAt : null;
  }

  @FieldResolver(() => [Answer], "Who has answered it, oldest first.", { name: "answers" })
  givenAnswers(@Root() call: CallOutline, @Ctx() ctx: RequestContext): Promise<Answer[]> {
    return visibleAnswers(ctx, call);
  }

  @FieldResolver(
    () => CallResult,
    "What came of the call. Null for an approver who does not see its session.",
    { ...OPTIONAL, name: "result" },
  )
  async visibleResult(
    @Root() { result, sessionId }: CallOutline,
    @Ctx() ctx: RequestContext,
  ): Promise<CallResult | null> {
    return result && !(await sessionRefusal(ctx, "see", sessionId)) ? result : null;
  }

  @FieldResolver(
    () => Boolean,
    "Whether too few people could approve it: of those whom a team's rule names, or else of those who answer for its session.",
  )
  async tooFewApprovers(@Root() call: CallOutline, @Ctx() ctx: RequestContext): Promise<boolean> {
    const { approvalsNeeded, sessionId, approvers } = call;
    if (approvers) return tooFewForPlaces(ctx, call, approvers);
    return approvalsNeeded > 1 && approvalsNeeded > ((await loadApproverCount(ctx, sessionId))?.count ?? 0);
  }

  @FieldResolver(() => Boolean, "Whether the caller may approve it now.")
  async answerable(@Root() call: CallOutline, @Ctx() ctx: RequestContext): Promise<boolean> {
    return !(await requestObstacle(ctx, call));
  }

  @FieldResolver(
    () => Boolean,
    "Whether too few would answer for its session even if all saw it: more must administer its agent or the workspace.",
  )
  async tooFewByRole(
    @Root() { approvalsNeeded, sessionId, approvers }: CallOutline,
    @Ctx() ctx: RequestContext,
  ): Promise<boolean> {
    if (approvers || approvalsNeeded < 2) return false;
    return approvalsNeeded > ((await loadApproverCount(ctx, sessionId))?.ifShared ?? 0);
  }

  @FieldResolver(() => Boolean, "Whether the caller may deny it now.")
  async deniable(@Root() call: CallOutline, @Ctx() ctx: RequestContext): Promise<boolean> {
    return !(await denialObstacle(ctx, call));
  }

  @FieldResolver(() => UnanswerableReason, "Why not.", OPTIONAL)
  async unanswerableReason(
    @Root() call: CallOutline,
    @Ctx() ctx: RequestContext,
  ): Promise<UnanswerableReason | undefined> {
    return (await requestObstacle(ctx, call))?.reason;
  }

  @FieldResolver(() => String, "Why not, in plain words.", OPTIONAL)
  async unanswerableMessage(
    @Root() call: CallOutline,
    @Ctx() ctx: RequestContext,
  ): Promise<string | undefined> {
    return (await requestObstacle(ctx, call))?.message;
  }
}
