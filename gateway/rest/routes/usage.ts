import type { Route } from "../shim/route";

const VARIABLES = "$scope: UsageScope!, $agentId: ID, $since: DateTimeISO!, $until: DateTimeISO";
const ARGUMENTS = "scope: $scope, agentId: $agentId, since: $since, until: $until";
const TOTALS = "scope period { since until } refreshedAt sessionCount costUsd costComplete";

export const usageRoutes: Route[] = [
  {
    method: "GET",
    path: "/v1/sessions/{session_id}/usage",
    summary: "Read what a session has used",
    // Sessions have no budgets, so the wire's fields for them are constant.
    operation: `query ($sessionId: ID!) {
      session(id: $sessionId) {
        sessionId: id period: __typename @literal(value: "session_lifetime") queuedInputCount: queuedTurnCount
        usage @flatten {
          refreshedAt tokenCount queuedInputLimit: queuedTurnLimit
          ... @nest(as: "cost") { amountUsd: costUsd kind: costKind complete: costComplete }
        }
        costLimitUsd: __typename @literal(value: null) tokenLimit: __typename @literal(value: null)
        budgetExceeded: __typename @literal(value: false)
      }
    }`,
  },
  {
    method: "GET",
    path: "/v1/usage/summary",
    summary: "Add up usage",
    operation: `query (${VARIABLES}) { usageSummary(${ARGUMENTS}) { ${TOTALS} tokenCount runSeconds } }`,
  },
  {
    method: "GET",
    path: "/v1/usage/achievements",
    summary: "List what agents got done",
    operation: `query (${VARIABLES}) {
      achievements(${ARGUMENTS}) {
        totals @flatten { ${TOTALS} } achievementCount recent { id createdAt sessionId sessionTitle title link }
      }
    }`,
  },
];
