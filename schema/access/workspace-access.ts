import { sql } from "../../store";
import type { RequestContext } from "../context";
import { forbidden, notFound } from "../errors";
import { rowLoader } from "../loaders";
import { checkAgentAccess } from "./agent-access";
import { confirmable } from "./confirm";
import { isWorkspaceAdmin, teamsOf } from "./predicates";
import { requestRefusal } from "./request-access";
import { sessionRefusal } from "./session-access";
import { checkScope, type Role } from "./viewer";

const ROLES_LOWEST_FIRST: Role[] = ["member", "admin", "owner"];

// Read anew and not taken from the viewer, which in a stream may be hours old.
const loadRole = rowLoader<{ id: string; role: Role }>(
  "id",
  (ids) => sql`SELECT id, role FROM users WHERE id = ANY(${ids})`,
);

export async function hasRole(ctx: RequestContext, atLeast: Role): Promise<boolean> {
  const user = ctx.caller.userId === null ? null : await loadRole(ctx, ctx.caller.userId);
  return user !== null && ROLES_LOWEST_FIRST.indexOf(user.role) >= ROLES_LOWEST_FIRST.indexOf(atLeast);
}

export const WHO_HAS_ROLE: Record<Role, string> = {
  member: "a member of the workspace",
  admin: "a workspace owner or admin",
  owner: "a workspace owner",
};

export const checkRole = confirmable(async (ctx: RequestContext, atLeast: Role) => {
  if (!(await hasRole(ctx, atLeast))) throw forbidden("role", `Only ${WHO_HAS_ROLE[atLeast]} may do this.`);
});

const loadTeamSight = rowLoader<{ id: string; inside: boolean }>(
  "id",
  (ids, { caller }) => sql`SELECT id, ${isWorkspaceAdmin(caller)} OR id IN (${teamsOf(caller)}) AS inside
    FROM teams WHERE id = ANY(${ids}) AND workspace_id = ${caller.workspaceId}`,
);

export const checkTeamAccess = confirmable(
  async (ctx: RequestContext, insideOnly: boolean, teamId: string) => {
    const team = await loadTeamSight(ctx, teamId);
    if (!team) throw notFound("team");
    if (insideOnly && !team.inside) {
      throw forbidden("role", "Only the team's members and workspace owners and admins may read this.");
    }
  },
);

const loadReceiptSubject = rowLoader<{
  id: string;
  sessionId: string | null;
  agentId: string | null;
  requestId: string | null;
  own: boolean;
}>(
  "id",
  (ids, { caller }) => sql`
    SELECT id, session_id, agent_id, target->>'request_id' AS request_id,
      coalesce(actor->>'actorUserId', actor->'principal'->>'id') = ${caller.userId ?? caller.principalId} AS own
    FROM receipts WHERE id = ANY(${ids}) AND workspace_id = ${caller.workspaceId}`,
);

export async function checkReceiptAccess(ctx: RequestContext, receiptId: string): Promise<void> {
  const receipt = await loadReceiptSubject(ctx, receiptId);
  if (!receipt) throw notFound("receipt");
  if (receipt.sessionId) {
    const refusal = await (receipt.own && receipt.requestId
      ? requestRefusal(ctx, "see", receipt.requestId)
      : sessionRefusal(ctx, "see", receipt.sessionId));
    if (refusal) throw notFound("receipt");
  } else if (receipt.agentId) {
    await checkAgentAccess(ctx, "read_settings", "idEvenIfArchived", receipt.agentId).catch(
      (error: unknown) => {
        throw (error as { code?: string }).code === "NOT_FOUND" ? notFound("receipt") : error;
      },
    );
    // A key that only reads sessions may lie beside an agent, and is not inside it.
    checkScope(ctx.caller, "workspace:manage");
  } else if (!receipt.own && !(await hasRole(ctx, "admin"))) {
    throw notFound("receipt");
  }
}
