import type { Route } from "../shim/route";

const REPOSITORY = "id fullName url branch credentialRef";

export const repositoryRoutes: Route[] = [
  {
    method: "GET",
    path: "/v1/repositories",
    summary: "List repositories",
    operation: `{ items: repositories { ${REPOSITORY} } }`,
  },
  {
    method: "GET",
    path: "/v1/repositories/{id}",
    summary: "Read a repository",
    operation: `query ($id: ID!) { repository(id: $id) { ${REPOSITORY} } }`,
  },
  {
    method: "PUT",
    path: "/v1/repositories/{id}",
    summary: "Register a repository",
    operation: `mutation ($input: RegisterRepositoryInput!) { registerRepository(input: $input) { repository { ${REPOSITORY} } receiptId } }`,
  },
  {
    method: "DELETE",
    path: "/v1/repositories/{id}",
    summary: "Remove a repository",
    operation: "mutation ($input: DeleteRepositoryInput!) { deleteRepository(input: $input) { receiptId } }",
  },
];
