import type { Route } from "../shim/route";

const ADMINS =
  "users { userId email displayName createdBy createdAt } teams { teamId name createdBy createdAt }";
const ADMINS_CHANGED = `{ admins: administrators { ${ADMINS} } receiptId }`;
const BINDING = "id agentId credentialRef boundBy boundAt revokedAt";

export const GITHUB_SETTINGS =
  "repositories pushApproval features { workflows actions checks issues review } actionsAllow";

/** The operation that reads part of an agent's settings. */
export function readSettings(fields: string): string {
  return `query ($agentId: ID!) { agentSettings(agentId: $agentId) { ${fields} } }`;
}

export const agentSettingsRoutes: Route[] = [
  {
    method: "GET",
    path: "/v1/agents/{agent_id}/admins",
    summary: "List an agent's administrators",
    operation: readSettings(`administrators @flatten { ${ADMINS} }`),
  },
  {
    method: "POST",
    path: "/v1/agents/{agent_id}/admins",
    summary: "Assign a person or a team to administer an agent",
    operation: `mutation ($input: AdministratorInput!) { addAgentAdministrator(input: $input) ${ADMINS_CHANGED} }`,
  },
  {
    method: "DELETE",
    path: "/v1/agents/{agent_id}/admins/users/{user_id}",
    summary: "Remove a person from an agent's administrators",
    operation: `mutation ($agentId: ID!, $userId: ID!) {
      removeAgentAdministrator(input: { agentId: $agentId, userId: $userId }) ${ADMINS_CHANGED} }`,
  },
  {
    method: "DELETE",
    path: "/v1/agents/{agent_id}/admins/teams/{team_id}",
    summary: "Remove a team from an agent's administrators",
    operation: `mutation ($agentId: ID!, $teamId: ID!) {
      removeAgentAdministrator(input: { agentId: $agentId, teamId: $teamId }) ${ADMINS_CHANGED} }`,
  },
  {
    method: "GET",
    path: "/v1/agents/{agent_id}/credential-bindings",
    summary: "List an agent's credential bindings",
    operation: readSettings(`items: credentialBindings { ${BINDING} runningSessions } revokeNotice`),
  },
  {
    method: "POST",
    path: "/v1/agents/{agent_id}/credential-bindings",
    summary: "Bind a credential to an agent",
    operation: `mutation ($input: BindCredentialInput!) { bindCredential(input: $input) { binding { ${BINDING} } created receiptId } }`,
  },
  {
    method: "DELETE",
    path: "/v1/agents/{agent_id}/credential-bindings/{binding_id}",
    summary: "Remove a credential binding",
    operation: `mutation ($input: UnbindCredentialInput!) { unbindCredential(input: $input) { binding { ${BINDING} } revokeNotice receiptId } }`,
  },
  {
    method: "GET",
    path: "/v1/agents/{agent_id}/github",
    summary: "Read an agent's GitHub settings",
    operation: readSettings(`agent @flatten { activeReleaseId } github @flatten {
      enabled github: settings { ${GITHUB_SETTINGS} } settingsRevision startRepositoryId pushAttached pushApprovals }`),
  },
  {
    method: "PUT",
    path: "/v1/agents/{agent_id}/github/settings",
    summary: "Save an agent's GitHub settings",
    operation: `mutation ($input: SetGitHubSettingsInput!) { setGitHubSettings(input: $input) { settingsRevision receiptId } }`,
  },
  {
    method: "PUT",
    path: "/v1/agents/{agent_id}/github/enabled",
    summary: "Turn an agent's GitHub on or off",
    operation: `mutation ($input: SetGitHubEnabledInput!) { setGitHubEnabled(input: $input) { enabled receiptId } }`,
  },
  {
    method: "GET",
    path: "/v1/agents/{agent_id}/slack/app/settings",
    summary: "Read an agent's Slack settings",
    operation: readSettings("slack @flatten { mentionOnly }"),
  },
  {
    method: "PUT",
    path: "/v1/agents/{agent_id}/slack/app/settings",
    summary: "Save an agent's Slack settings",
    operation: `mutation ($input: SetSlackSettingsInput!) { setSlackSettings(input: $input) { slack @flatten { mentionOnly } receiptId } }`,
  },
];
