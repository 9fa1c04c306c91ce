import { sql, type Sql } from "../../store";
import type { RequestContext } from "../context";
import { forbidden, notFound } from "../errors";
import { rowLoader } from "../loaders";
import { confirmable } from "./confirm";
import { type AgentAccessLevel, MATRIX, type Standing } from "./matrix";
import { agentStanding } from "./predicates";

interface StandingRow {
  key: string;
  standing: Standing;
}

function selectStandings(ctx: RequestContext, key: Sql, keys: string[], tables: Sql, condition: Sql): Sql {
  return sql`SELECT ${key} AS key, ${agentStanding(ctx.caller)} AS standing FROM ${tables}
    WHERE ${key} = ANY(${keys}) AND agents.workspace_id = ${ctx.caller.workspaceId} AND ${condition}`;
}

const notArchived = sql`agents.status <> 'archived'`;

const standingBy = {
  id: rowLoader<StandingRow>("key", (ids, ctx) =>
    selectStandings(ctx, sql`agents.id`, ids, sql`agents`, notArchived),
  ),
  slug: rowLoader<StandingRow>(
    "key",
    (slugs, ctx) => selectStandings(ctx, sql`agents.slug`, slugs, sql`agents`, notArchived),
    "text",
  ),
  release: rowLoader<StandingRow>(
    "key",
    (ids, ctx) =>
      selectStandings(
        ctx,
        sql`releases.id`,
        ids,
        sql`releases JOIN agents ON agents.id = agent_id`,
        sql`true`,
      ),
    "text",
  ),
  binding: rowLoader<StandingRow>("key", (ids, ctx) =>
    selectStandings(
      ctx,
      sql`bound.id`,
      ids,
      sql`credential_bindings bound JOIN agents ON agents.id = agent_id`,
      notArchived,
    ),
  ),
  idEvenIfArchived: rowLoader<StandingRow>("key", (ids, ctx) =>
    selectStandings(ctx, sql`agents.id`, ids, sql`agents`, sql`true`),
  ),
};

const REFUSALS: Record<AgentAccessLevel, string> = {
  information: "You may not see this agent.",
  read_settings: "Only this agent's administrators and responsible team may read its settings.",
  change_settings: "Only this agent's administrators may change it.",
  start_session: "Only this agent's administrators and responsible team may run it.",
};

export async function hasAgentAccess(
  ctx: RequestContext,
  level: AgentAccessLevel,
  agentId: string,
): Promise<boolean> {
  const row = await standingBy.id(ctx, agentId);
  return row !== null && MATRIX[row.standing][level] === "yes";
}

export const checkAgentAccess = confirmable(
  async (ctx: RequestContext, level: AgentAccessLevel, by: keyof typeof standingBy, key: string) => {
    const row = await standingBy[by](ctx, by === "slug" ? key.trim().toLowerCase() : key);
    const cell = row ? MATRIX[row.standing][level] : 404;
    if (cell === 404) throw notFound(by === "release" ? "release" : "agent");
    if (cell === 403)
      throw forbidden(row?.standing === "other_agents_key" ? "agent_ceiling" : "role", REFUSALS[level]);
  },
);

/** An agent key may do nothing that is about another agent, or about none. */
export function checkAgentCeiling({ caller }: RequestContext, agentId: string | null | undefined): void {
  if (caller.agentId && caller.agentId !== agentId?.toLowerCase()) {
    throw forbidden("agent_ceiling", "An agent key reaches only its own agent's sessions. Name that agent.");
  }
}
