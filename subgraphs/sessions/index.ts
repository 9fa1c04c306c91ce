import type { SubgraphDefinition } from "../../schema";
import { AgentSessionsResolver, BindingReference, BindingSessionsResolver } from "./agents/resolver";
import { AttachResolver } from "./attached/resolver";
import { EVENT_TYPES } from "./events/event";
import { EventResolver } from "./events/resolver";
import { gauges } from "./gauges";
import { LeaseResolver } from "./leases/lease-resolver";
import { forgetOldMcpRows } from "./mcp/sweep";
import { SessionListResolver } from "./sessions/list";
import { RenameResolver } from "./sessions/rename";
import { SessionResolver } from "./sessions/resolver";
import { loadSession } from "./sessions/session";
import { StartResolver } from "./sessions/start";
import { SessionShareResolver, ShareResolver } from "./shares/resolver";
import { TurnResolver } from "./turns/resolver";
import { UsageResolver } from "./usage/resolver";

export { CallState, DenialCause, UNKNOWN_OUTCOME } from "./events/call-state";
export { heldTurn, releaseLapsedLease } from "./leases/lease";
export {
  changeSession,
  type LockedRow,
  type LockedSession,
  lockSession,
  type SessionKey,
} from "./sessions/locked-session";
export { assertOpen, hasEnded, SESSION_DESCRIPTION, type Session } from "./sessions/session";
export {
  forgetExactTurns,
  markErased,
  type Removal,
  removeConversation,
  setTextsSince,
} from "./sessions/texts";
export { findOpenSession } from "./attached/find-open";
export { assertReplaceable, markEndedIdle } from "./attached/replace";
export { McpCallRows } from "./mcp/call-rows";
export { type McpConnection, McpConnections } from "./mcp/connections";
export { shareHooks } from "./shares/hooks";
export { cancelQueuedTurns, endTurn, interruptTurn, type TurnEnding } from "./turns/ending";
export { lostAccess, senderLostAccess } from "./turns/sender";
export { attemptId, findTurn, type Turn } from "./turns/turn";
export { DailyUsageArgs, dayOf, UsageArgs, type UsageRange, usageRange } from "./usage/scope";
export { UsageTotals, usageTotals } from "./usage/totals";

export const sessions: SubgraphDefinition = {
  name: "sessions",
  gauges,
  resolvers: [
    SessionResolver,
    SessionListResolver,
    StartResolver,
    RenameResolver,
    AttachResolver,
    TurnResolver,
    EventResolver,
    LeaseResolver,
    SessionShareResolver,
    ShareResolver,
    UsageResolver,
    AgentSessionsResolver,
    BindingSessionsResolver,
  ],
  sweeps: [forgetOldMcpRows],
  orphanedTypes: [...EVENT_TYPES, BindingReference],
  entities: { Session: loadSession },
};
