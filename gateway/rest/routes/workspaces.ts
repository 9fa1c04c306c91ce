import type { Route } from "../shim/route";

const AGENT_ACCESS = "agentOutsiderAccess agentOutsiderSessionVisibility";
const PERMISSION_POLICY = "writes countdownSeconds requestTtlSeconds";
const DATA_POLICY =
  "dataPolicy @flatten { retentionDays recordResults redact { credentials cardNumbers patterns } }";

export const WORKSPACE = `id slug name createdAt haltedAt haltReason oversight ... @nest(as: "settings") { ${AGENT_ACCESS} }`;

export const workspaceRoutes: Route[] = [
  {
    method: "GET",
    path: "/v1/workspaces/{workspace_id}/agent-access",
    summary: "Read the outsider settings",
    operation: `query ($workspaceId: ID!) { workspace(id: $workspaceId) { ${AGENT_ACCESS} } }`,
  },
  {
    method: "PATCH",
    path: "/v1/workspaces/{workspace_id}/agent-access",
    summary: "Change the outsider settings",
    operation: `mutation ($input: SetAgentAccessInput!) {
      setAgentAccess(input: $input) { workspace @flatten { ${AGENT_ACCESS} } receiptId }
    }`,
  },
  {
    method: "GET",
    path: "/v1/workspaces/{workspace_id}/permission-policy",
    summary: "Read the permission policy",
    operation: `query ($workspaceId: ID!) { workspace(id: $workspaceId) { ${PERMISSION_POLICY} } }`,
  },
  {
    method: "PATCH",
    path: "/v1/workspaces/{workspace_id}/permission-policy",
    summary: "Change the permission policy",
    operation: `mutation ($input: SetPermissionPolicyInput!) {
      setPermissionPolicy(input: $input) { workspace @flatten { ${PERMISSION_POLICY} } receiptId }
    }`,
  },
  {
    method: "GET",
    path: "/v1/workspaces/{workspace_id}/oversight",
    summary: "Read whether owners and admins see every new session",
    operation: `query ($workspaceId: ID!) { workspace(id: $workspaceId) { oversight } }`,
  },
  {
    method: "PATCH",
    path: "/v1/workspaces/{workspace_id}/oversight",
    summary: "Turn oversight on or off",
    operation: `mutation ($input: SetOversightInput!) { setOversight(input: $input) { workspace @flatten { oversight } receiptId } }`,
  },
  {
    method: "GET",
    path: "/v1/workspaces/{workspace_id}/data-policy",
    summary: "Read the data policy",
    operation: `query ($workspaceId: ID!) { workspace(id: $workspaceId) { ${DATA_POLICY} } }`,
  },
  {
    method: "PATCH",
    path: "/v1/workspaces/{workspace_id}/data-policy",
    summary: "Change the data policy",
    operation: `mutation ($input: SetDataPolicyInput!) {
      setDataPolicy(input: $input) { workspace @flatten { ${DATA_POLICY} } receiptId }
    }`,
  },
];
