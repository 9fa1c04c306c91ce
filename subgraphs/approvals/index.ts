import type { SubgraphDefinition } from "../../schema";
import { AnswerResolver } from "./answers/resolver";
import { AuditedCallResolver, AuditEntryReference } from "./audit/resolver";
import { withdrawAbandonedWork } from "./calls/abandoned";
import { settleDueCalls } from "./calls/deadlines";
import { ClassifierResolver } from "./classifier/resolver";
import { endIdleSessions } from "./controls/idle";
import { ControlResolver } from "./controls/resolver";
import { gauges } from "./gauges";
import { GateResolver } from "./gate/resolver";
import { HaltResolver } from "./halts/resolver";
import { deliverNotices, forgetOldNotices } from "./notices/delivery/sweeps";
import { NoticeLogResolver } from "./notices/log-resolver";
import { WebPushResolver } from "./notices/web-push-resolver";
import { WebhookResolver } from "./notices/webhook-resolver";
import { PushMutations } from "./pushes/mutations";
import { PushResolver, RequestPushResolver, SessionPushesResolver } from "./pushes/resolver";
import { PushWorkerResolver } from "./pushes/worker-resolver";
import { RememberResolver } from "./remember/resolver";
import { ReplayResolver } from "./replay/resolver";
import { closeFutileRequests } from "./requests/futile";
import { InboxResolver } from "./requests/inbox";
import { RequestResolver } from "./requests/resolver";
import { SessionRequestsResolver } from "./requests/session-requests";
import { FinishTurnResolver, recoverLapsedTurns } from "./turns/finish";
import { CallUsageResolver } from "./usage/resolver";

export const approvals: SubgraphDefinition = {
  name: "approvals",
  gauges,
  resolvers: [
    GateResolver,
    RequestResolver,
    SessionRequestsResolver,
    InboxResolver,
    AnswerResolver,
    RememberResolver,
    ControlResolver,
    FinishTurnResolver,
    PushResolver,
    RequestPushResolver,
    SessionPushesResolver,
    PushMutations,
    PushWorkerResolver,
    HaltResolver,
    ClassifierResolver,
    ReplayResolver,
    CallUsageResolver,
    AuditedCallResolver,
    WebhookResolver,
    WebPushResolver,
    NoticeLogResolver,
  ],
  orphanedTypes: [AuditEntryReference],
  sweeps: [
    settleDueCalls,
    withdrawAbandonedWork,
    closeFutileRequests,
    recoverLapsedTurns,
    endIdleSessions,
    deliverNotices,
    forgetOldNotices,
  ],
};
