import type { Route } from "../shim/route";
import { GITHUB_SETTINGS } from "./agent-settings";

export const TOOL_POLICY = "default { builtin mcp } perTool";

export const RELEASE = `id agentId versionId cardSha256 runtimeProfileId repositoryId profileDigest
  effectiveTools { tools mcp { server } }
  ... @nest(as: "policy_pins") {
    card @flatten { capabilities @flatten { tools: toolPolicy { ${TOOL_POLICY} } } }
    github @omitNull { ${GITHUB_SETTINGS} startRepositoryId pushAttached pushApprovals }
  }
  note label createdBy createdAt approvedBy approvedAt activatedAt deactivatedAt`;

export const releaseRoutes: Route[] = [
  {
    method: "POST",
    path: "/v1/agents/{agent_id}/releases",
    summary: "Make a release",
    operation: `mutation ($input: CreateReleaseInput!) { createRelease(input: $input) { release { ${RELEASE} } created receiptId } }`,
  },
  {
    method: "POST",
    path: "/v1/agents/{agent_id}/activate",
    summary: "Activate a release",
    operation: `mutation ($input: ActivateReleaseInput!) {
      activateRelease(input: $input) { activeReleaseId previousReleaseId activationRevision receiptId } }`,
  },
];
