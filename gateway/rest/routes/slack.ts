import type { Route } from "../shim/route";

const SLACK = `manifest
  app { slackWorkspace channels { teamId channel } directMessages connected problem problemAt }`;

export const slackRoutes: Route[] = [
  {
    method: "GET",
    path: "/v1/workspaces/{workspace_id}/slack",
    summary: "Read the Slack app's settings and its manifest",
    operation: `query ($workspaceId: ID!) { slack(workspaceId: $workspaceId) { ${SLACK} } }`,
  },
  {
    method: "PATCH",
    path: "/v1/workspaces/{workspace_id}/slack",
    summary: "Set up or change the Slack app",
    operation: `mutation ($input: SetSlackAppInput!) { setSlackApp(input: $input) { slack @flatten { ${SLACK} } receiptId } }`,
  },
  {
    method: "DELETE",
    path: "/v1/workspaces/{workspace_id}/slack",
    summary: "Stop answering in Slack",
    operation: `mutation ($input: SettingsInput!) { removeSlackApp(input: $input) { receiptId } }`,
  },
];
