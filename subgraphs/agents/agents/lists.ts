import { z } from "zod";
import {
  agentAllows,
  Args,
  ArgsType,
  type Caller,
  Check,
  connectionOf,
  contains,
  Ctx,
  Field,
  forbidden,
  ID,
  Int,
  ObjectType,
  OPTIONAL,
  type Page,
  PageArgs,
  paginate,
  Query,
  type RequestContext,
  Resolver,
  Scoped,
  standingAllows,
} from "../../../schema";
import { isUuid, join, sql, type Sql, uuidOrNull } from "../../../store";
import { Agent } from "./agent";

const AgentConnection = connectionOf(Agent);

@ArgsType()
class AgentListArgs extends PageArgs {
  @Field(() => String, "Text in the name, slug or description, in any letter case.", OPTIONAL)
  @Check(z.string().max(200, "must be at most 200 characters"))
  q?: string | null;

  @Field(() => [ID], "Only these agents, of which there are 100 at most.", OPTIONAL)
  @Check(z.array(z.string()).max(100, "must have at most 100 ids"))
  ids?: string[] | null;

  @Field(() => ID, "Only the agents that this team is responsible for.", OPTIONAL)
  responsibleTeamId?: string | null;

  @Field(() => Boolean, "If true, only the agents that the caller may change.", OPTIONAL)
  administered?: boolean | null;

  @Field(() => Boolean, "Only the agents without an active release (true), or with one (false).", OPTIONAL)
  draft?: boolean | null;
}

@ObjectType("How many agents the caller sees.")
class AgentCounts {
  @Field(() => Int, "All of them.")
  all!: number;

  @Field(() => Int, "Those that the caller may change.")
  administered!: number;

  @Field(() => Int, "Those with an active release.")
  active!: number;

  @Field(() => Int, "Those without one.")
  draft!: number;
}

@ObjectType("An agent, for a filter over what agents have done.")
class AgentName {
  @Field(() => ID, "Its id.")
  id!: string;

  @Field(() => String, "Its name.")
  name!: string;

  @Field(() => Boolean, "Whether it is archived.")
  archived!: boolean;
}

function filters(caller: Caller, { q, ids, responsibleTeamId, administered, draft }: AgentListArgs): Sql {
  const conditions = [
    agentAllows(caller, administered ? "change_settings" : "information"),
    contains(q, "agents.name", "agents.slug", "agents.description"),
  ];
  if (ids) conditions.push(sql`agents.id = ANY(${ids.filter(isUuid)})`);
  if (responsibleTeamId) conditions.push(sql`agents.managing_team_id = ${uuidOrNull(responsibleTeamId)}`);
  if (typeof draft === "boolean") conditions.push(sql`(agents.active_release_id IS NULL) = ${draft}`);
  return join(conditions, " AND ");
}

/** An agent key looks up its agent in order to start a session. A person's key does so in order to read. */
function assertMayList({ kind, scopes }: Caller): void {
  const needed = kind === "agent_key" ? "sessions:write" : "sessions:read";
  if (!scopes.includes(needed) && !scopes.includes("workspace:manage"))
    throw forbidden("scope", `This needs the scope ${needed}.`);
}

@Resolver()
export class AgentLists {
  @Query(
    () => AgentConnection,
    "The agents that the caller sees, oldest first. SESSIONS_WRITE counts only for an agent key, which gets its own agent, and SESSIONS_READ only for a person.",
  )
  @Scoped("workspace:manage", "sessions:read", "sessions:write")
  agents(@Args(() => AgentListArgs) args: AgentListArgs, @Ctx() ctx: RequestContext): Promise<Page<Agent>> {
    assertMayList(ctx.caller);
    const list = { select: sql`*`, from: sql`agents`, where: filters(ctx.caller, args) };
    return paginate(ctx, args, { ...list, orderBy: ["agents.created_at", "agents.id"] });
  }

  @Query(() => [Agent], "Every agent that the caller may change, oldest first.")
  @Scoped("workspace:manage")
  administeredAgents(@Ctx() { store, caller }: RequestContext): Promise<Agent[]> {
    return store.rows(
      sql`SELECT * FROM agents WHERE ${agentAllows(caller, "change_settings")} ORDER BY created_at, id`,
    );
  }

  @Query(
    () => [AgentName],
    "Every agent that the caller sees by name, and then the archived ones that they would see.",
  )
  @Scoped("workspace:manage")
  agentNames(@Ctx() { store, caller }: RequestContext): Promise<AgentName[]> {
    return store.rows(sql`SELECT id, name, status = 'archived' AS archived FROM agents
      WHERE ${standingAllows(caller, "information")} ORDER BY archived, lower(name), id`);
  }

  @Query(() => AgentCounts, "How many agents the caller sees.")
  @Scoped("workspace:manage")
  agentCounts(@Ctx() { store, caller }: RequestContext): Promise<AgentCounts> {
    return store.one(sql`SELECT count(*)::int AS "all",
        count(*) FILTER (WHERE ${agentAllows(caller, "change_settings")})::int AS administered,
        count(active_release_id)::int AS active,
        count(*) FILTER (WHERE active_release_id IS NULL)::int AS draft
      FROM agents WHERE ${agentAllows(caller, "information")}`);
  }
}
