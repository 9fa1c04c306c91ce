import type { SubgraphDefinition } from "../../schema";
import { AnswerResolver } from "./answers/resolver";
import { settleDueCalls } from "./calls/deadlines";
import { endIdleSessions } from "./controls/idle";
import { ControlResolver } from "./controls/resolver";
import { GateResolver } from "./gate/resolver";
import { RememberResolver } from "./remember/resolver";
import { InboxResolver } from "./requests/inbox";
import { RequestResolver } from "./requests/resolver";
import { SessionRequestsResolver } from "./requests/session-requests";
import { FinishTurnResolver, recoverLapsedTurns } from "./turns/finish";

export const approvals: SubgraphDefinition = {
  name: "approvals",
  resolvers: [
    GateResolver,
    RequestResolver,
    SessionRequestsResolver,
    InboxResolver,
    AnswerResolver,
    RememberResolver,
    ControlResolver,
    FinishTurnResolver,
  ],
  sweeps: [settleDueCalls, recoverLapsedTurns, endIdleSessions],
};
