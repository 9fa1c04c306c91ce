import {
  ApiError,
  checkAgentAccess,
  checkAttachingKey,
  checkScope,
  forbidden,
  type RequestContext,
} from "../../../schema";
import { serversOf } from "../cards/card";
import { chooseRelease } from "../session-config/choose-release";
import { findMcpServers, McpServer } from "./mcp-server";

export interface McpReach {
  server: McpServer & { url: string };
  agentId: string | null;
  releaseId: string | null;
}

/**
 * The registered server that the caller may use through `/mcp`, as an agent or as none. Every request is
 * checked as a new session would be, since a client that keeps calling never starts another.
 */
export async function reachMcpServer(
  ctx: RequestContext,
  name: string,
  agentSlug: string | undefined,
): Promise<McpReach> {
  const { caller, store } = ctx;
  checkScope(caller, "sessions:write");
  checkAttachingKey(ctx);
  if (agentSlug) await checkAgentAccess(ctx, "start_session", "slug", agentSlug);
  const named = agentSlug ? { agentSlug } : { agentId: caller.agentId };
  const { agent, release } = (await chooseRelease(store, caller, { ...named, hosted: false })) ?? {};

  const usable = await findMcpServers(
    store,
    caller.workspaceId,
    release?.card.capabilities.credentialRefs ?? [],
  );
  const server = usable.find((candidate) => candidate.name === name);
  if (!server) {
    if (!(await store.repository(McpServer).existsBy({ workspaceId: caller.workspaceId, name })))
      throw new ApiError("NOT_FOUND", "No MCP server is registered under this name.");
    const fix = agent ? "This agent's card does not name it." : "Use an agent's key, or add ?agent=SLUG.";
    const message = `This MCP server's credential is used only for an agent that binds it. ${fix}`;
    throw new ApiError("CREDENTIAL_UNBOUND", message, { reason_code: "credential_unbound" });
  }
  if (release && serversOf(release.card)?.includes(name) === false)
    throw forbidden("role", "This agent's card does not list this MCP server.");
  return { server, agentId: agent?.id ?? null, releaseId: release?.id ?? null };
}
