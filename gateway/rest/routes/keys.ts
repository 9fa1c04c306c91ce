import { page, PAGE_ARGUMENTS, PAGE_VARIABLES, type Route } from "../shim/route";

const KEY = `id kind name workspaceId agentId createdBy createdByUser { id displayName } scopes
  createdAt expiresAt revokedAt lastUsedAt`;

export const keyRoutes: Route[] = [
  {
    method: "POST",
    path: "/v1/api-keys",
    summary: "Make a key",
    status: 201,
    operation: `mutation ($input: CreateApiKeyInput!) { createApiKey(input: $input) { key { ${KEY} } secret receiptId } }`,
  },
  {
    method: "GET",
    path: "/v1/api-keys",
    summary: "List keys",
    operation: `query (${PAGE_VARIABLES}) { apiKeys(${PAGE_ARGUMENTS}) ${page(KEY)} }`,
  },
  {
    method: "DELETE",
    path: "/v1/api-keys/{key_id}",
    summary: "Revoke a key",
    operation: `mutation ($input: RevokeApiKeyInput!) { revokeApiKey(input: $input) { key { ${KEY} } receiptId } }`,
  },
];
