import type { Route } from "../shim/route";

const PROFILE = `id source model models tools deny permissionMode houseCommands { allow ask }
  attached { confine hostPorts variables terminalAnswers watch }
  connectionId runtimeKind runtimeVersion billing repositoryMode repositoryIds
  installation: asOperatorProfile @omitNull { name version state previousId }
  workspace: asWorkspaceProfile @omitNull { name version baseProfileId state previousId }`;

function change(path: string, summary: string, mutation: string, input = "ProfileStateInput"): Route {
  const operation = `mutation ($input: ${input}!) { ${mutation}(input: $input) { profile { ${PROFILE} } receiptId } }`;
  return { method: "POST", path, summary, operation };
}

export const profileRoutes: Route[] = [
  {
    method: "GET",
    path: "/v1/profiles",
    summary: "List profiles",
    operation: `{ items: profiles { ${PROFILE} } }`,
  },
  {
    ...change(
      "/v1/workspace-profiles",
      "Make a version of a workspace profile",
      "createWorkspaceProfile",
      "CreateWorkspaceProfileInput",
    ),
    status: 201,
  },
  {
    ...change(
      "/v1/installation-profiles",
      "Make a version of an operator profile",
      "createOperatorProfile",
      "CreateOperatorProfileInput",
    ),
    status: 201,
  },
  change(
    "/v1/workspace-profiles/{profile_id}/retire",
    "Retire a workspace profile",
    "retireWorkspaceProfile",
  ),
  change(
    "/v1/installation-profiles/{profile_id}/retire",
    "Retire an operator profile",
    "retireOperatorProfile",
  ),
  change("/v1/installation-profiles/{profile_id}/block", "Block an operator profile", "blockOperatorProfile"),
  change(
    "/v1/installation-profiles/{profile_id}/unblock",
    "Unblock an operator profile",
    "unblockOperatorProfile",
  ),
];
