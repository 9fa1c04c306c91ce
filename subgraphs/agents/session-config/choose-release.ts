import { type Caller, invalid, notFound, ApiError } from "../../../schema";
import { sql, type Queryable } from "../../../store";
import type { Agent } from "../agents/agent";
import { unboundCredentials } from "../credentials/binding";
import { credentialLimited, withheldCredentials } from "../credentials/limit";
import { findRelease, type Release } from "../releases/release";
import type { SessionConfigRequest } from "./request";
import { agentArchived } from "./runnable";

/** The agent that a request names by id, slug or release. The caller's access to it has been checked. */
export async function namedAgent(
  db: Queryable,
  caller: Caller,
  request: SessionConfigRequest,
): Promise<Agent | null> {
  const slug = request.agentSlug?.trim().toLowerCase() ?? null;
  const { agentId: id = null, agentReleaseId = null } = request;
  if ((id ?? slug ?? agentReleaseId) === null) return null;

  const agents =
    await db.rows<Agent>(sql`SELECT * FROM agents WHERE workspace_id = ${caller.workspaceId} AND (
    id IN (${id}, (SELECT agent_id FROM releases WHERE id = ${agentReleaseId})) OR (slug = ${slug} AND status <> 'archived'))`);
  const [agent, another] = agents;
  if (!agent) throw notFound(agentReleaseId === null ? "agent" : "release");
  if (another) throw invalid({ path: "", message: "The request names two different agents." });
  return agent;
}

/** The release that a session is made from, or null for a session with no agent. */
export async function chooseRelease(
  db: Queryable,
  caller: Caller,
  request: SessionConfigRequest,
): Promise<{ agent: Agent; release: Release } | null> {
  const agent = await namedAgent(db, caller, request);
  if (!agent) return null;
  if (agent.status === "archived") throw agentArchived();

  const releaseId = request.agentReleaseId ?? agent.activeReleaseId;
  const release = releaseId === null ? undefined : await findRelease(db, caller.workspaceId, releaseId);
  if (!release?.approvedAt) {
    const message = release ? "The release has never been activated." : "The agent has no active release.";
    throw new ApiError("AGENT_NOT_RUNNABLE", message, { reason_code: "release_unapproved" });
  }
  if (request.profileId && request.profileId !== release.runtimeProfileId) {
    throw new ApiError(
      "RELEASE_PROFILE_MISMATCH",
      "The release was made on another profile. Leave the profile out.",
    );
  }
  if ((await unboundCredentials(db, agent.id, release.card)).length > 0) {
    // No names: whoever starts a session may be outside the agent.
    const message = "The agent needs a credential that is not bound to it. Ask one of its administrators.";
    throw new ApiError("CREDENTIAL_UNBOUND", message, { reason_code: "credential_unbound" });
  }
  if ((await withheldCredentials(db, agent, release.card.capabilities.credentialRefs)).length > 0)
    throw credentialLimited("A credential that the agent needs");
  return { agent, release };
}
