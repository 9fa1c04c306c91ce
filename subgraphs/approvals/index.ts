import type { SubgraphDefinition } from "../../schema";
import { shareHooks } from "../sessions";
import { AuditedCallResolver, AuditedInputResolver, AuditEntryReference } from "./audit/resolver";
import { withdrawAbandonedWork } from "./calls/abandoned";
import { callHooks } from "./calls/hooks";
import { AnswerResolver } from "./channels/api";
import { slackHooks } from "./channels/slack/outbox";
import { SlackAppResolver } from "./channels/slack/resolver";
import { runSlackApps } from "./channels/slack/run-apps";
import { HaltResolver } from "./controls/halt-resolver";
import { endIdleSessions } from "./controls/idle";
import { ControlResolver } from "./controls/resolver";
import { settleDueCalls } from "./deadlines/apply-deadlines";
import { closeFutileRequests } from "./deadlines/futile";
import { GateResolver } from "./gate/resolver";
import { gauges } from "./gauges";
import { deliverNotices, forgetOldNotices } from "./notices/delivery/sweeps";
import { NoticeLogResolver } from "./notices/log-resolver";
import { noticeHooks } from "./notices/outbox";
import { WebPushResolver } from "./notices/web-push-resolver";
import { WebhookResolver } from "./notices/webhook-resolver";
import { pushHooks } from "./pushes/hooks";
import { PushMutations } from "./pushes/mutations";
import { PushResolver, RequestPushResolver, SessionPushesResolver } from "./pushes/resolver";
import { PushWorkerResolver } from "./pushes/worker-resolver";
import { ReplayResolver } from "./replay/resolver";
import { RequestApproversResolver } from "./requests/approvers-resolver";
import { InboxResolver } from "./requests/inbox";
import { RememberResolver } from "./requests/remembered-resolver";
import { RequestResolver } from "./requests/resolver";
import { SessionRequestsResolver } from "./requests/session-requests";
import { EraseResolver } from "./retention/resolver";
import { removeOldTexts } from "./retention/sweep";
import { RulesResolver } from "./rule-editing/resolver";
import { indexCalls } from "./search/index-calls";
import { queueSharedCalls, searchHooks } from "./search/queue";
import { CallSearchResolver } from "./search/resolver";
import { forgetOldLimitEntries } from "./team-rules/limits";
import { recoverLapsedTurns } from "./turns/recover";
import { FinishTurnResolver } from "./turns/resolver";
import { CallUsageResolver } from "./usage/resolver";
import { ClassifierResolver } from "./verdicts/classifier-resolver";

callHooks.push(searchHooks, pushHooks, noticeHooks, slackHooks);
shareHooks.push(queueSharedCalls);

export const approvals: SubgraphDefinition = {
  name: "approvals",
  gauges,
  resolvers: [
    GateResolver,
    RequestResolver,
    RequestApproversResolver,
    RulesResolver,
    SessionRequestsResolver,
    InboxResolver,
    AnswerResolver,
    RememberResolver,
    ControlResolver,
    EraseResolver,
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
    CallSearchResolver,
    AuditedCallResolver,
    AuditedInputResolver,
    WebhookResolver,
    WebPushResolver,
    NoticeLogResolver,
    SlackAppResolver,
  ],
  orphanedTypes: [AuditEntryReference],
  sweeps: [
    settleDueCalls,
    withdrawAbandonedWork,
    closeFutileRequests,
    recoverLapsedTurns,
    endIdleSessions,
    removeOldTexts,
    forgetOldLimitEntries,
    indexCalls,
    deliverNotices,
    forgetOldNotices,
    runSlackApps,
  ],
};
