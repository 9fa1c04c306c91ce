import { z } from "zod";
import { page, PAGE_ARGUMENTS, PAGE_VARIABLES, type Route } from "../shim/route";
import { readSettings } from "./agent-settings";
import { RELEASE, TOOL_POLICY } from "./releases";

const AGENT = `id workspaceId slug name description managingTeamId: responsibleTeamId managingTeamName: responsibleTeamName
  status activeReleaseId activationRevision haltedAt haltReason createdBy createdAt updatedAt`;

const CARD = `model capabilities { tools mcp { server } forbidden toolPolicy { ${TOOL_POLICY} } credentialRefs }`;

const DETAIL = `agent { ${AGENT} }
  versions { id agentId versionNo card { ${CARD} } contentSha256 createdBy createdAt }
  releases { ${RELEASE} } activeRelease { ${RELEASE} }`;

const DETAIL_CHANGED = `{ agent @flatten { settings @flatten { ${DETAIL} } } receiptId }`;

const SUMMARY = `version { versionNo mcpServers credentialRefs } runtimeProfileId releaseLabel boundCredentialRefs
  admins: administratorNames agent @flatten { needsInputCount runningCount }`;

export const agentRoutes: Route[] = [
  {
    method: "POST",
    path: "/v1/agents",
    summary: "Make an agent",
    status: 201,
    operation: `mutation ($slug: String!, $name: String!, $description: String, $managingTeamId: ID!, $card: CardInput!) {
      createAgent(input: { slug: $slug, name: $name, description: $description, responsibleTeamId: $managingTeamId, card: $card })
      ${DETAIL_CHANGED} }`,
  },
  {
    method: "GET",
    path: "/v1/agents",
    summary: "List agents",
    operation: `query (${PAGE_VARIABLES}, $q: String, $ids: [ID!], $withSummary: Boolean!) {
      agents(${PAGE_ARGUMENTS}, q: $q, ids: $ids) ${page(`${AGENT} summary @include(if: $withSummary) @omitNull { ${SUMMARY} }`)} }`,
    extra: {
      fields: {
        include: z
          .literal("summary")
          .optional()
          .describe("Adds `summary` where the caller is inside the agent."),
      },
      derived: ["withSummary"],
      adapt: ({ include }) => ({ withSummary: include === "summary" }),
    },
  },
  {
    method: "GET",
    path: "/v1/agents/counts",
    summary: "Count agents",
    operation: "{ counts: agentCounts { all administered active draft } }",
  },
  {
    method: "GET",
    path: "/v1/administered-agents",
    summary: "List the agents that the caller may change",
    operation: `{ items: administeredAgents { ${AGENT} } }`,
  },
  {
    method: "GET",
    path: "/v1/agents/{agent_id}",
    summary: "Read an agent, with its versions and releases",
    operation: readSettings(DETAIL),
  },
  {
    method: "PATCH",
    path: "/v1/agents/{agent_id}",
    summary: "Change an agent's name, description or card",
    operation: `mutation ($input: UpdateAgentInput!) { updateAgent(input: $input) ${DETAIL_CHANGED} }`,
  },
  {
    method: "DELETE",
    path: "/v1/agents/{agent_id}",
    summary: "Archive an agent",
    operation: "mutation ($input: AgentInput!) { archiveAgent(input: $input) { receiptId } }",
  },
  {
    method: "PUT",
    path: "/v1/agents/{agent_id}/managing-team",
    summary: "Change an agent's responsible team",
    operation: `mutation ($input: SetResponsibleTeamInput!) { setResponsibleTeam(input: $input) { agent { ${AGENT} } receiptId } }`,
  },
  {
    method: "DELETE",
    path: "/v1/teams/{team_id}",
    summary: "Delete a team",
    operation: "mutation ($input: DeleteTeamInput!) { deleteTeam(input: $input) { receiptId } }",
  },
];
