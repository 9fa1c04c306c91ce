import type { Route } from "../shim/route";

export const REPLAY =
  "total skipped changed changedUnseen shifts { from to count } calls { callId sessionId tool summary from to rule reason }";
const TALLY = "asked approved denied";
const REPORT = `asked unseen rules { rule ${TALLY} } commands { command ${TALLY} example profileIds narrower { command ${TALLY} } }
  suggestions { title ${TALLY} adopted allowances { id title ${TALLY} adopted example yaml } }`;

function routesOf(what: "Workspace" | "Agent"): Route[] {
  const noun = what.toLowerCase();
  const path = `/v1/${noun}s/{${noun}_id}`;
  return [
    {
      method: "POST",
      path: `${path}/replay`,
      summary: `Judge the ${noun}'s recorded calls again, under changed rules`,
      operation: `query ($input: ${what}ReplayInput!) { ${noun}Replay(input: $input) { ${REPLAY} } }`,
    },
    {
      method: "GET",
      path: `${path}/question-report`,
      summary: `Rank what causes the ${noun}'s questions`,
      operation: `query ($${noun}Id: ID!, $profileId: ID, $since: DateTimeISO) {
        ${noun}QuestionReport(${noun}Id: $${noun}Id, profileId: $profileId, since: $since) { ${REPORT} }
      }`,
    },
  ];
}

export const replayRoutes: Route[] = [...routesOf("Workspace"), ...routesOf("Agent")];
