import type { Route } from "../shim/route";

const SHARE = "sessionId scope userIds teamIds revision updatedBy updatedAt audienceLimited";

export const shareRoutes: Route[] = [
  {
    method: "GET",
    path: "/v1/sessions/{session_id}/share",
    summary: "Read who sees a session",
    operation: `query ($sessionId: ID!) { session(id: $sessionId) @pluck { share { ${SHARE} } } }`,
  },
  {
    method: "POST",
    path: "/v1/sessions/{session_id}/share",
    summary: "Change who sees a session",
    operation: `mutation ($input: ShareSessionInput!) { shareSession(input: $input) { share { ${SHARE} } receiptId } }`,
  },
];
