import { graphql, type ResultOf } from "../api/graphql";

export const UsageQuery = graphql(`
  query Usage($scope: UsageScope!, $agentId: ID, $since: DateTimeISO!, $timeZone: String!) {
    usageSummary(scope: $scope, agentId: $agentId, since: $since) {
      sessionCount
      costUsd
      costComplete
      tokenCount
      runSeconds
    }
    dailyCalls(scope: $scope, agentId: $agentId, since: $since, timeZone: $timeZone) {
      day
      allowed
      asked
      denied
      medianAnswerSeconds
    }
    dailyCosts(scope: $scope, agentId: $agentId, since: $since, timeZone: $timeZone) {
      day
      costUsd
    }
    achievements(scope: $scope, agentId: $agentId, since: $since) {
      achievementCount
      recent {
        id
        title
        link
        sessionId
        sessionTitle
        createdAt
      }
    }
  }
`);

export type Usage = ResultOf<typeof UsageQuery>;
