import type { Route } from "../shim/route";

export const WORKSPACE = `id slug name createdAt
  ... @nest(as: "settings") { agentOutsiderAccess agentOutsiderSessionVisibility }`;

const PERMISSION_POLICY = "writes countdownSeconds requestTtlSeconds";

export const workspaceRoutes: Route[] = [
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
];
