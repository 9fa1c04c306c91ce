import { page, PAGE_ARGUMENTS, PAGE_VARIABLES, type Route } from "../shim/route";

const AUTHOR = "createdBy { userId displayName }";

const SESSION = `id kind title agent: agentSummary { id name releaseVersionNo releaseLabel } ${AUTHOR} channel revision status
  admissionState runtime { kind version profileId model permissionMode tools } model repositoryId repository { id fullName branch }
  isolation overseen currentTurnId queuedTurnCount lastEventAt createdAt updatedAt erasedAt`;

const TURN = `turnId sessionId status message channel ${AUTHOR} terminalReason createdAt startedAt endedAt`;

const FILTER_VARIABLES =
  "$agentId: ID, $q: String, $relation: SessionRelation, $userId: ID, $since: DateTimeISO, $until: DateTimeISO";
const FILTER_ARGUMENTS =
  "agentId: $agentId, q: $q, relation: $relation, userId: $userId, since: $since, until: $until";

export const sessionRoutes: Route[] = [
  {
    method: "POST",
    path: "/v1/sessions",
    summary: "Start a hosted session",
    status: 201,
    idempotent: true,
    operation: `mutation ($input: CreateSessionInput!) {
      createSession(input: $input) { sessionId turnId receiptId receiptStatus status: __typename @literal(value: "queued") }
    }`,
  },
  {
    method: "POST",
    path: "/v1/attached-sessions",
    summary: "Start or find an attached session",
    status: 201,
    operation: `mutation ($input: AttachSessionInput!) { attachSession(input: $input) { sessionId gateToken confines watches } }`,
  },
  {
    method: "GET",
    path: "/v1/sessions",
    summary: "List sessions",
    operation: `query (${PAGE_VARIABLES}, ${FILTER_VARIABLES}, $status: SessionStatus) {
      sessions(${PAGE_ARGUMENTS}, ${FILTER_ARGUMENTS}, status: $status) ${page(SESSION)}
    }`,
  },
  {
    method: "GET",
    path: "/v1/sessions/counts",
    summary: "Count sessions",
    operation: `query (${FILTER_VARIABLES}) {
      sessionCounts(${FILTER_ARGUMENTS}) { ... @nest(as: "counts") { queued running needsInput idle failed stopped } total }
    }`,
  },
  {
    method: "GET",
    path: "/v1/sessions/{session_id}",
    summary: "Read a session",
    operation: `query ($sessionId: ID!) { session(id: $sessionId) { ${SESSION} pendingRequestCount checkpointRevision attention } }`,
  },
  {
    method: "PATCH",
    path: "/v1/sessions/{session_id}",
    summary: "Rename a session",
    operation: "mutation ($input: RenameSessionInput!) { renameSession(input: $input) { receiptId } }",
  },
  {
    method: "POST",
    path: "/v1/sessions/{session_id}/messages",
    summary: "Send a message",
    status: 202,
    idempotent: true,
    operation: `mutation ($input: SendMessageInput!) { sendMessage(input: $input) { turnId receiptId receiptStatus } }`,
  },
  {
    method: "GET",
    path: "/v1/sessions/{session_id}/turns",
    summary: "List a session's turns",
    operation: `query ($sessionId: ID!, ${PAGE_VARIABLES}) { turns(sessionId: $sessionId, ${PAGE_ARGUMENTS}) ${page(TURN)} }`,
  },
  {
    method: "GET",
    path: "/v1/sessions/{session_id}/turns/{turn_id}",
    summary: "Read a turn",
    operation: `query ($sessionId: ID!, $turnId: ID!) {
      turn(sessionId: $sessionId, turnId: $turnId) {
        ${TURN} result { type: __typename @literal(value: "result") subtype result: text }
        usage { inputTokens outputTokens costUsd } attempts { attemptId }
      }
    }`,
  },
];
