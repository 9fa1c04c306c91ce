import { MAX_RUNNER_BODY_BYTES } from "../../limits";
import type { Route } from "../shim/route";

const GATE = { method: "POST", maxBodyBytes: MAX_RUNNER_BODY_BYTES } as const;
const STANDING = "state run reason cause @omitNull requestId @omitNull url @omitNull expiresAt @omitNull";

export const gateRoutes: Route[] = [
  {
    ...GATE,
    path: "/gate/calls",
    summary: "Ask whether a call may run, and start it if so",
    longPoll: {
      wakeOn: "session",
      maxSeconds: 50,
      isFinal: ({ state }) => state !== "pending" && state !== "approved",
    },
    operation: `mutation ($input: ProposeCallInput!) {
      proposeCall(input: $input) {
        ${STANDING} gitCommit @omitNull
        result @omitNull { isError content link @omitNull }
        answers @omitNull { question selected freeText }
        walls @omitNull { hostPorts variables readFolders writeFolders } askInTerminal @omitNull leaveToAgent @omitNull
      }
    }`,
  },
  {
    ...GATE,
    path: "/gate/calls/{call_id}/status",
    summary: "Learn where a call stands, without starting it",
    operation: `query ($callId: ID!) { callStatus(callId: $callId) { ${STANDING} } }`,
  },
  {
    ...GATE,
    path: "/gate/calls/{call_id}/result",
    summary: "Report a call's result",
    operation: `mutation ($input: ReportCallInput!) { reportCall(input: $input) { state } }`,
  },
  {
    ...GATE,
    path: "/gate/calls/{call_id}/answer",
    summary: "Report the answer that a request got in the agent's terminal",
    operation: `mutation ($input: TerminalAnswerInput!) { reportTerminalAnswer(input: $input) { state } }`,
  },
  {
    ...GATE,
    path: "/gate/calls/{call_id}/cancel",
    summary: "Withdraw a call that has not started",
    operation: `mutation ($callId: ID!) { withdrawCall(callId: $callId) { state } }`,
  },
  {
    ...GATE,
    path: "/gate/tools",
    summary: "Learn which of an MCP server's tools the session has",
    operation: `mutation ($input: OfferToolsInput!) { offered: offerTools(input: $input) }`,
  },
  {
    ...GATE,
    path: "/gate/end",
    summary: "End the attached session",
    operation: `mutation { sessionId: detachSession }`,
  },
];
