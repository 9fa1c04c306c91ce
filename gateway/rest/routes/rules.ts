import { MAX_RULES_BODY_BYTES } from "../../limits";
import { ACTOR, page, PAGE_ARGUMENTS, PAGE_VARIABLES, type Route } from "../shim/route";
import { REPLAY } from "./replay";

const PATH = "/v1/workspaces/{workspace_id}/rules";
const RULES = "revision source warnings { line message }";

export const rulesRoutes: Route[] = [
  {
    method: "GET",
    path: PATH,
    summary: "Read the team's rules",
    operation: `query ($workspaceId: ID!) { teamRules(workspaceId: $workspaceId) { ${RULES} } }`,
  },
  {
    method: "PUT",
    path: PATH,
    summary: "Put a rules file in force",
    maxBodyBytes: MAX_RULES_BODY_BYTES,
    operation: `mutation ($input: SaveRulesInput!) { saveRules(input: $input) { rules @flatten { ${RULES} } receiptId } }`,
  },
  {
    method: "POST",
    path: `${PATH}/replay`,
    summary: "Judge recorded calls again, under a rules file",
    maxBodyBytes: MAX_RULES_BODY_BYTES,
    operation: `query ($input: ReplayRulesInput!) {
      replayRules(input: $input) { since ${REPLAY} rules { rule allowed asked denied watched } }
    }`,
  },
  {
    method: "POST",
    path: `${PATH}/adopt`,
    summary: "Add allowances from the question report to the rules",
    operation: `mutation ($input: AdoptSuggestionsInput!) { adoptSuggestions(input: $input) { rules @flatten { ${RULES} } receiptId } }`,
  },
  {
    method: "GET",
    path: `${PATH}/revisions`,
    summary: "List the rules' revisions",
    operation: `query ($workspaceId: ID!, ${PAGE_VARIABLES}) {
      ruleRevisions(workspaceId: $workspaceId, ${PAGE_ARGUMENTS}) ${page(`revision source savedBy { ${ACTOR} displayName } createdAt`)}
    }`,
  },
  {
    method: "GET",
    path: `${PATH}/counts`,
    summary: "Count what each rule has done",
    operation: `query ($workspaceId: ID!, $since: DateTimeISO) {
      items: ruleCounts(workspaceId: $workspaceId, since: $since) { rule allowed asked approved denied watched }
    }`,
  },
];
