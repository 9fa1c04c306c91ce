import { MAX_RUNNER_BODY_BYTES } from "../../limits";
import type { Route } from "../shim/route";

const WORKER = { method: "POST", maxBodyBytes: MAX_RUNNER_BODY_BYTES } as const;
const REPOSITORY = "id url branch credentialRef";

export const workerRoutes: Route[] = [
  {
    ...WORKER,
    path: "/worker/claim",
    summary: "Internal: claim a turn, a push, or both",
    longPoll: {
      wakeOn: "turns",
      maxSeconds: 50,
      isFinal: ({ claim, push }) => claim !== null || push !== null,
    },
    operation: `mutation ($sandboxed: Boolean!) {
      claim: claimTurn(sandboxed: $sandboxed) {
        leaseToken sessionId turnId attemptId message runtimeKind model permissionMode isolation tools checkpoint
        repository { ${REPOSITORY} } attachableRepositories { ${REPOSITORY} } mcpServers { name url credentialRef }
        history { type data } earlierTurns { message result }
      }
      push: claimPush { id sessionId attempt gitCommit repositoryId url credentialRef }
    }`,
  },
  {
    ...WORKER,
    path: "/worker/emptied",
    summary: "Internal: which sessions' folders must go",
    operation: `query ($among: [ID!]!) { sessionIds: emptiedSessions(among: $among) }`,
  },
  {
    ...WORKER,
    path: "/worker/renew",
    summary: "Internal: renew a lease",
    longPoll: { wakeOn: "interrupt", maxSeconds: 5, isFinal: ({ interrupted }) => interrupted === true },
    operation: `mutation { interrupted: renewLease }`,
  },
  {
    ...WORKER,
    path: "/worker/events",
    summary: "Internal: append events to a turn",
    operation: `mutation ($events: [EngineEventInput!]!) { appended: appendEvents(events: $events) }`,
  },
  {
    ...WORKER,
    path: "/worker/checkpoint",
    summary: "Internal: save a session's checkpoint",
    operation: `mutation ($input: SaveCheckpointInput!) { revision: saveCheckpoint(input: $input) }`,
  },
  {
    ...WORKER,
    path: "/worker/pushes/{id}/result",
    summary: "Internal: report a claimed push's result",
    operation: `mutation ($input: ReportPushInput!) { state: reportPush(input: $input) }`,
  },
  {
    ...WORKER,
    path: "/worker/finish",
    summary: "Internal: end a turn",
    operation: `mutation ($input: FinishTurnInput!) { turnId: finishTurn(input: $input) }`,
  },
];
