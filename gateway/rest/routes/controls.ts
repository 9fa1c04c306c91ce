import type { Route } from "../shim/route";

function control(
  verb: string,
  summary: string,
  inputType: string = "ControlSessionInput",
  more: string = "",
): Route {
  return {
    method: "POST",
    path: `/v1/sessions/{session_id}/${verb}`,
    summary,
    status: 202,
    idempotent: true,
    operation: `mutation ($input: ${inputType}!) { ${verb}Session(input: $input) { receiptId receiptStatus ${more} } }`,
  };
}

export const controlRoutes: Route[] = [
  control("interrupt", "Interrupt a turn", "InterruptSessionInput"),
  control("pause", "Pause a session"),
  control("resume", "Resume a session"),
  control("close", "Close a session"),
  control(
    "terminate",
    "Terminate a session",
    "ControlSessionInput",
    "externalEffectsReverted: __typename @literal(value: false)",
  ),
  {
    method: "POST",
    path: "/v1/sessions/{session_id}/erase",
    summary: "Erase an ended session",
    operation: `mutation ($input: EraseSessionInput!) { eraseSession(input: $input) { receiptId } }`,
  },
];
