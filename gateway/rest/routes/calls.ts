import { page, PAGE_ARGUMENTS, PAGE_VARIABLES, type Route } from "../shim/route";

const CALL = "id sessionId turnId toolUseId requestId tool summary verdict rule reason state createdAt";

export const callRoutes: Route[] = [
  {
    method: "GET",
    path: "/v1/calls",
    summary: "Find calls",
    operation: `query (
      $q: String, $userId: ID, $agentId: ID, $rule: String, $verdict: CallVerdict,
      $since: DateTimeISO, $until: DateTimeISO, ${PAGE_VARIABLES}
    ) {
      calls(
        q: $q, userId: $userId, agentId: $agentId, rule: $rule, verdict: $verdict,
        since: $since, until: $until, ${PAGE_ARGUMENTS}
      ) ${page(CALL)}
    }`,
  },
];
