import {
  Arg,
  Args,
  ArgsType,
  checkAgentCeiling,
  connectionOf,
  createdSession,
  Ctx,
  DateTime,
  enumType,
  Field,
  findsSession,
  ID,
  Int,
  noteSessionsSeen,
  ObjectType,
  OPTIONAL,
  type Page,
  PageArgs,
  paginate,
  Query,
  type RequestContext,
  Resolver,
  Scoped,
  seesSession,
  sessionsAgentAllows,
  type ValueOf,
} from "../../../schema";
import { empty, join, sql, type Sql, uuidOrNull } from "../../../store";
import { outline, Session, type SessionOutline, SessionStatus } from "./session";

const SessionConnection = connectionOf(Session);

const SessionRelation = enumType("SessionRelation", "How the caller stands to a session.", {
  all: "They see it.",
  started: "They started it.",
  shared: "Someone else started it.",
  administered: "They administer its agent.",
});

@ArgsType()
class SessionFilter {
  @Field(() => ID, "Only this agent's. An agent key must name its own.", OPTIONAL)
  agentId?: string | null;

  @Field(
    () => String,
    "Only those whose title contains each word of this, in any order and letter case.",
    OPTIONAL,
  )
  q?: string | null;

  @Field(() => ID, "Only those that this person started.", OPTIONAL)
  userId?: string | null;

  @Field(() => DateTime, "Only those started at or after this.", OPTIONAL)
  since?: Date | null;

  @Field(() => DateTime, "Only those started before this.", OPTIONAL)
  until?: Date | null;

  @Field(() => SessionRelation, "Only those to which the caller stands like this.", OPTIONAL)
  relation?: ValueOf<typeof SessionRelation> | null;
}

@ObjectType("How many sessions have each status, of those that the caller sees.")
class SessionCounts {
  @Field(() => Int, "Those that are QUEUED.") queued = 0;
  @Field(() => Int, "Those that are RUNNING.") running = 0;
  @Field(() => Int, "Those that are NEEDS_INPUT.") needsInput = 0;
  @Field(() => Int, "Those that are IDLE.") idle = 0;
  @Field(() => Int, "Those that are FAILED.") failed = 0;
  @Field(() => Int, "Those that are STOPPED.") stopped = 0;
  @Field(() => Int, "All of them.") total = 0;
}

function matching(ctx: RequestContext, { agentId, q, userId, since, until, relation }: SessionFilter): Sql {
  checkAgentCeiling(ctx, agentId);
  const { caller } = ctx;
  const related = {
    all: sql`true`,
    started: createdSession(caller),
    shared: sql`NOT ${createdSession(caller)}`,
    administered: sessionsAgentAllows(caller, "change_settings"),
  }[relation ?? "all"];
  const conditions = [related];
  const words = q?.split(/\s+/).filter(Boolean) ?? [];
  if (words.length > 0) {
    conditions.push(
      sql`NOT EXISTS (SELECT FROM unnest(${words}::text[]) word WHERE strpos(lower(sessions.title), lower(word)) = 0)`,
    );
  }
  if (agentId) conditions.push(sql`sessions.agent_id = ${uuidOrNull(agentId)}`);
  if (userId) conditions.push(sql`sessions.created_by_user_id = ${uuidOrNull(userId)}`);
  if (since) conditions.push(sql`sessions.created_at >= ${since}`);
  if (until) conditions.push(sql`sessions.created_at < ${until}`);
  return join(conditions, " AND ");
}

@Resolver()
export class SessionListResolver {
  @Query(() => SessionConnection, "The sessions that the caller sees, newest first.")
  @Scoped("sessions:read")
  async sessions(
    @Args(() => PageArgs) page: PageArgs,
    @Args(() => SessionFilter) filter: SessionFilter,
    @Arg("status", () => SessionStatus, "Only those with this status.", OPTIONAL)
    status: SessionStatus | null | undefined,
    @Ctx() ctx: RequestContext,
  ): Promise<Page<SessionOutline>> {
    const where = sql`${seesSession(ctx.caller)} AND ${matching(ctx, filter)} ${status ? sql`AND sessions.status = ${status}` : empty}`;
    const found = await paginate<SessionOutline>(ctx, page, {
      select: outline,
      from: sql`sessions`,
      where,
      orderBy: ["created_at", "id"],
      descending: true,
    });
    noteSessionsSeen(ctx, found.nodes);
    return found;
  }

  @Query(() => SessionCounts, "Counts the sessions that the caller sees.")
  @Scoped("sessions:read")
  async sessionCounts(
    @Args(() => SessionFilter) filter: SessionFilter,
    @Ctx() ctx: RequestContext,
  ): Promise<SessionCounts> {
    const groups = await ctx.store.rows<{ status: SessionStatus; count: number }>(sql`
      SELECT status, count(*)::int FROM sessions WHERE ${findsSession(ctx.caller)} AND ${matching(ctx, filter)} GROUP BY status`);
    const counts = new SessionCounts();
    for (const { status, count } of groups) {
      counts[status === "needs_input" ? "needsInput" : status] = count;
      counts.total += count;
    }
    return counts;
  }
}
