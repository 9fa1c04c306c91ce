import { randomUUID } from "node:crypto";

const MODEL = "claude-sonnet-5";

/** A card with these capabilities, spelled as on /v1. */
export function cardWith(capabilities = {}) {
  return { model: MODEL, capabilities: { tools: null, mcp: null, ...capabilities } };
}

/** Makes an agent with no release, and gives its id, its slug and its card's version. */
export async function draftAgent(
  api,
  { teamId, card = cardWith(), slug = `agent-${randomUUID().slice(0, 8)}`, name = slug },
) {
  const { agent, versions } = await api.post("/v1/agents", { slug, name, managing_team_id: teamId, card });
  return { id: agent.id, slug, versionId: versions[0].id };
}

/** Releases the agent's latest card in the profile's first repository, activates it, and gives its id. */
export async function releaseAgent(api, agentId, profileId = "claude-coding-local") {
  const path = `/v1/agents/${agentId}`;
  const [{ agent, versions }, profiles] = await Promise.all([api.get(path), api.get("/v1/profiles")]);
  const { release } = await api.post(`${path}/releases`, {
    version_id: versions.at(-1).id,
    runtime_profile_id: profileId,
    repository_id: profiles.items.find(({ id }) => id === profileId)?.repository_ids[0],
  });
  await api.post(`${path}/activate`, {
    release_id: release.id,
    expected_revision: agent.activation_revision,
  });
  return release.id;
}

/**
 * Makes an agent that is ready to run, with the credentials that its card names bound. `github` is any of
 * `{ repositories, push_approval, start_repository_id, push_attached, push_approvals }`, and by default
 * grants sample-app with "Approve before push" on.
 */
export async function addAgent(api, { profileId, github, ...draft }) {
  const { id, slug } = await draftAgent(api, draft);
  for (const credential_ref of draft.card?.capabilities.credential_refs ?? []) {
    await api.post(`/v1/agents/${id}/credential-bindings`, { credential_ref });
  }
  if (github) {
    const { repositories = ["sample-app"], push_approval = true, ...rest } = github;
    const settings = { repositories, push_approval };
    await api.put(`/v1/agents/${id}/github/settings`, {
      settings,
      start_repository_id: repositories[0],
      ...rest,
    });
  }
  return { id, slug, releaseId: await releaseAgent(api, id, profileId) };
}
