import { z } from "zod";
import {
  Args,
  ArgsType,
  Check,
  connectionOf,
  Ctx,
  DateTime,
  enumType,
  Field,
  FieldResolver,
  Root,
  ID,
  line,
  OPTIONAL,
  type Page,
  PageArgs,
  paginate,
  Query,
  type RequestContext,
  Resolver,
  Scoped,
  type ValueOf,
  WorkspaceRole,
} from "../../../schema";
import { join, sql, type Sql } from "../../../store";
import { decisionOf } from "./decision";
import { AuditEntry, entryColumns } from "./entry";
import { sealAll } from "./seal";

const AuditEntryConnection = connectionOf(AuditEntry);

const AuditOrder = enumType("AuditOrder", "The order of audit entries.", {
  newest_first: "Back from the head of the chain.",
  oldest_first: "Along the chain. Going on from a cursor misses no entry, however late it was committed.",
});

const id = z.string().trim().toLowerCase().pipe(z.guid("must be an id"));

@ArgsType()
class AuditArgs extends PageArgs {
  @Field(() => [String], "Only these actions. One that ends in `*`, such as `call_*`, is a prefix.", OPTIONAL)
  @Check(z.array(line(100)).max(50, "must be at most 50 actions"))
  actions?: string[] | null;

  @Field(() => ID, "Only what this person did, by login or personal key, or what this key did.", OPTIONAL)
  @Check(id)
  actorId?: string | null;

  @Field(() => ID, "Only entries about this session.", OPTIONAL)
  @Check(id)
  sessionId?: string | null;

  @Field(() => ID, "Only entries about this agent or its sessions.", OPTIONAL)
  @Check(id)
  agentId?: string | null;

  @Field(() => ID, "Only entries about this call.", OPTIONAL)
  @Check(id)
  callId?: string | null;

  @Field(() => DateTime, "Only what happened at this time or later.", OPTIONAL)
  since?: Date | null;

  @Field(() => DateTime, "Only what happened before this time.", OPTIONAL)
  until?: Date | null;

  @Field(() => AuditOrder, "NEWEST_FIRST by default.", OPTIONAL)
  order?: ValueOf<typeof AuditOrder> | null;
}

function likePattern(action: string): string {
  return action
    .toLowerCase()
    .replace(/[\\%_]/g, "\\$&")
    .replace(/\*$/, "%");
}

function matching(
  workspaceId: string,
  { actions, actorId, sessionId, agentId, callId, since, until }: AuditArgs,
): Sql {
  const conditions = [
    sql`workspace_id = ${workspaceId} AND position > 0`,
    actions?.length && sql`action LIKE ANY(${actions.map(likePattern)})`,
    actorId && sql`${actorId} IN (actor->>'actorUserId', actor->'principal'->>'id')`,
    sessionId && sql`session_id = ${sessionId}`,
    // Version 1 sealed a session's answers, shares, messages and controls with no agent.
    agentId &&
      sql`(agent_id = ${agentId} OR session_id IN (SELECT id FROM sessions WHERE agent_id = ${agentId}))`,
    callId && sql`call_id = ${callId}`,
    since && sql`occurred_at >= ${since}`,
    until && sql`occurred_at < ${until}`,
  ];
  return join(conditions.filter(Boolean), " AND ");
}

@Resolver(() => AuditEntry)
export class AuditResolver {
  @FieldResolver(
    () => String,
    "`allow`, `ask` or `deny`, if it is a verdict, an answer or the end of a request.",
    OPTIONAL,
  )
  decision(@Root() entry: AuditEntry): string | undefined {
    return decisionOf(entry);
  }

  @Query(
    () => AuditEntryConnection,
    "The audit log. It holds all that was committed before it was asked for. An empty page ends at the cursor that it began after.",
  )
  @Scoped("workspace:manage")
  @WorkspaceRole("admin")
  async auditEntries(
    @Args(() => AuditArgs) args: AuditArgs,
    @Ctx() ctx: RequestContext,
  ): Promise<Page<AuditEntry>> {
    await sealAll(ctx.store);
    const page = await paginate<AuditEntry>(ctx, args, {
      select: entryColumns,
      from: sql`audit_entries`,
      where: matching(ctx.caller.workspaceId, args),
      orderBy: ["position"],
      descending: args.order !== "oldest_first",
    });
    page.pageInfo.endCursor ??= args.after ?? null;
    return page;
  }
}
