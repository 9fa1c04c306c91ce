import { graphql, type ResultOf } from "../api/graphql";

export const UsageQuery = graphql(`
  query Usage($scope: UsageScope!, $agentId: ID, $since: DateTimeISO!) {
    usageSummary(scope: $scope, agentId: $agentId, since: $since) {
      sessionCount
      costUsd
      costComplete
      tokenCount
      runSeconds
      period {
        since
        until
      }
    }
    dailyCalls(scope: $scope, agentId: $agentId, since: $since) {
      day
      allowed
      asked
      denied
      medianAnswerSeconds
    }
    dailyCosts(scope: $scope, agentId: $agentId, since: $since) {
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

/** A small amount keeps its digits, so that it does not read as nothing. */
export function dollars(amount: number): string {
  const digits = amount > 0 && amount < 0.1 ? 4 : 2;
  return amount.toLocaleString("en", { style: "currency", currency: "USD", maximumFractionDigits: digits });
}
