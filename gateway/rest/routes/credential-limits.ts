import type { Route } from "../shim/route";

const LIMIT = "credentialRef teams { id name }";

// A name can hold slashes, so it is never in the path.
export const credentialLimitRoutes: Route[] = [
  {
    method: "GET",
    path: "/v1/credential-limits",
    summary: "List the credentials that are limited to teams",
    operation: `{ items: credentialLimits { ${LIMIT} } }`,
  },
  {
    method: "PUT",
    path: "/v1/credential-limits",
    summary: "Limit a credential to teams",
    operation: `mutation ($input: LimitCredentialInput!) { limitCredential(input: $input) { limit { ${LIMIT} } receiptId } }`,
  },
  {
    method: "DELETE",
    path: "/v1/credential-limits",
    summary: "Open a credential to every agent again",
    operation: `mutation ($input: CredentialInput!) { removeCredentialLimit(input: $input) { receiptId } }`,
  },
];
