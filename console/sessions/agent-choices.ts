import { graphql, type ResultOf } from "../api/graphql";
import { type Pages, useAllPages } from "../api/hooks";

const AgentChoices = graphql(`
  query AgentChoices($after: String) {
    agents(first: 100, after: $after) {
      nodes {
        id
        name
        activeReleaseId
        summary {
          runtimeProfileId
        }
        viewerCan {
          startSession
        }
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

export type AgentChoice = ResultOf<typeof AgentChoices>["agents"]["nodes"][number];

export function useAgentChoices(): Pages<AgentChoice> {
  return useAllPages(AgentChoices, {}, ({ agents }) => agents);
}
