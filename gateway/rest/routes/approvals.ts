import { ACTOR, page, PAGE_ARGUMENTS, PAGE_VARIABLES, type Route } from "../shim/route";

const QUESTION = `questionId prompt header options { optionId label description } multiSelect
  allowFreeText: __typename @literal(value: true)`;

const REQUEST = `requestId: id turnId attemptId createdAt expiresAt state: __typename @literal(value: "waiting") kind
  tool input summary reason rule autoApproveAt url questions @omitNull { ${QUESTION} }
  push @flatten { pushRequestId: id }
  rememberable approvalsNeeded tooFewApprovers answers { decision answeredBy { ${ACTOR} displayName } createdAt }
  teamRules places { team teamId role filledBy { ${ACTOR} displayName } } escalations { team teamId at reached }
  requester { displayName userId agentName } userRequest addresses { value kind domain origin tool hint }`;

export const approvalRoutes: Route[] = [
  {
    method: "GET",
    path: "/v1/pending-requests",
    summary: "List the caller's inbox, with the requests of sessions that they do not see",
    operation: `query (${PAGE_VARIABLES}) {
      pendingRequests(${PAGE_ARGUMENTS}) ${page(`sessionId ${REQUEST} answerable deniable unanswerableReason unanswerableMessage`)}
    }`,
  },
  {
    method: "GET",
    path: "/v1/sessions/{session_id}/pending-requests",
    summary: "List a session's open requests",
    operation: `query ($sessionId: ID!) {
      session(id: $sessionId) { items: pendingRequests { ${REQUEST} } answerable unanswerableReason unanswerableMessage }
    }`,
  },
  {
    method: "POST",
    path: "/v1/sessions/{session_id}/answers",
    summary: "Answer a request",
    status: 202,
    idempotent: true,
    operation: `mutation (
      $sessionId: ID!, $requestId: ID!, $kind: RequestKind!, $action: Decision, $reason: String,
      $answers: [QuestionAnswerInput!], $remember: Boolean, $idempotencyKey: String
    ) {
      answerRequest(input: {
        sessionId: $sessionId, requestId: $requestId, kind: $kind, decision: $action, reason: $reason,
        answers: $answers, remember: $remember, idempotencyKey: $idempotencyKey
      }) { receiptId receiptStatus approval: answer { answeredBy { ${ACTOR} } surface decisionId: id } }
    }`,
  },
  {
    method: "GET",
    path: "/v1/sessions/{session_id}/remembered",
    summary: "List the calls that are allowed for the rest of a session",
    operation: `query ($sessionId: ID!) {
      session(id: $sessionId) { items: rememberedCalls { id requestId tool summary rememberedBy { ${ACTOR} displayName } createdAt } }
    }`,
  },
  {
    method: "DELETE",
    path: "/v1/sessions/{session_id}/remembered/{remembered_id}",
    summary: "Revoke a remembered call",
    operation: `mutation ($input: ForgetCallInput!) { forgetCall(input: $input) { receiptId } }`,
  },
];
