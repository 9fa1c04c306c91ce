import { MAX_RUNNER_BODY_BYTES } from "../../limits";
import type { Route } from "../shim/route";

const WORKER = { method: "POST", maxBodyBytes: MAX_RUNNER_BODY_BYTES } as const;
const REPOSITORY = "id url branch credentialRef";

export const workerRoutes: Route[] = [
  {
    ...WORKER,
    path: "/worker/claim",
    summary: "Internal: claim a turn",
    longPoll: { wakeOn: "turns", maxSeconds: 50, isFinal: ({ claim }) => claim !== null },
    operation: `mutation ($sandboxed: Boolean!) {
      claim: claimTurn(sandboxed: $sandboxed) {
        leaseToken sessionId turnId attemptId message runtimeKind model permissionMode isolation tools
        repository { ${REPOSITORY} } attachableRepositories { ${REPOSITORY} } mcpServers { name url credentialRef }
        history { type data } earlierTurns { message result }
      }
    }`,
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
    path: "/worker/finish",
    summary: "Internal: end a turn",
    operation: `mutation ($input: FinishTurnInput!) { turnId: finishTurn(input: $input) }`,
  },
];
