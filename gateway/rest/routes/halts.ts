import type { Route } from "../shim/route";

function haltRoute(verb: "Halt" | "Resume", what: "Workspace" | "Agent"): Route {
  const noun = what.toLowerCase();
  return {
    method: "POST",
    path: `/v1/${noun}s/{${noun}_id}/${verb.toLowerCase()}`,
    summary: `${verb} the ${noun}`,
    operation: `mutation ($input: ${what}HaltInput!) { ${verb.toLowerCase()}${what}(input: $input) { receiptId } }`,
  };
}

export const haltRoutes: Route[] = [
  haltRoute("Halt", "Workspace"),
  haltRoute("Resume", "Workspace"),
  haltRoute("Halt", "Agent"),
  haltRoute("Resume", "Agent"),
];
