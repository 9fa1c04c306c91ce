import { ACTOR, type Route } from "../shim/route";

const PUSHES = "/v1/sessions/{session_id}/push-requests";

const PUSH = `id sessionId repositoryId repositoryName checkpointRevision gitCommit targetBranch state superseded
  commits { hash subject author } commitCount files { path change additions deletions } fileCount
  requestedBy { ${ACTOR} } requestedAt
  resolvedBy { actor @flatten { ${ACTOR} } kind @omitNull agentReleaseId @omitNull } resolvedAt resolutionReason
  requestReceiptId resolutionReceiptId finishedAt pushReceiptId link`;

export const pushRoutes: Route[] = [
  {
    method: "POST",
    path: PUSHES,
    summary: "Ask to push a session's latest checkpoint",
    status: 201,
    idempotent: true,
    operation: `mutation ($input: RequestPushInput!) { requestPush(input: $input) { ${PUSH} } }`,
  },
  {
    method: "GET",
    path: PUSHES,
    summary: "List a session's pushes",
    operation: `query ($sessionId: ID!) { session(id: $sessionId) { items: pushes { ${PUSH} } } }`,
  },
  {
    method: "GET",
    path: `${PUSHES}/{push_request_id}`,
    summary: "Read a push",
    operation: `query ($sessionId: ID!, $pushRequestId: ID!) { push(sessionId: $sessionId, id: $pushRequestId) { ${PUSH} } }`,
  },
  {
    method: "POST",
    path: `${PUSHES}/{push_request_id}/approve`,
    summary: "Approve a push",
    idempotent: true,
    operation: `mutation ($input: ResolvePushInput!) { approvePush(input: $input) { ${PUSH} } }`,
  },
  {
    method: "POST",
    path: `${PUSHES}/{push_request_id}/reject`,
    summary: "Reject a push",
    idempotent: true,
    operation: `mutation ($input: ResolvePushInput!) { rejectPush(input: $input) { ${PUSH} } }`,
  },
];
