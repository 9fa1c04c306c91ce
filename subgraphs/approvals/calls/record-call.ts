import { randomUUID } from "node:crypto";
import {
  achieves,
  clip,
  type Decision,
  type InspectedCall,
  type Permission,
  type Rules,
  summarize,
  teamRuleIdsOf,
} from "../../../policy";
import type { Met } from "../../../policy/team-rules";
import { insertInto } from "../../../store";
import { recordAudit } from "../../access-control";
import type { LockedSession } from "../../sessions";
import { callHooks } from "./hooks";
import { type Approvers, audienceAt } from "../team-rules/approvers";
import { countInLimits, type LimitKeys } from "../team-rules/limits";
import type { RuleFacts } from "../team-rules/rule-facts";
import { byPolicy, byRunner } from "./actors";
import { announceProposal, announceRequest, announceResult, auditEntry, marksOf } from "./announce";
import { Call, type LockedCall } from "./call";
import { secondsAfter } from "./clock";
import { fillTemplate } from "./declared";
import { digestOf } from "./digest";
import type { Facts } from "./facts";
import type { RequestKind } from "./request-kind";
import { refusalResult } from "./result";
import { runDeadline, type Start } from "./start-call";

export const MAX_USER_REQUEST = 4000;

const insertCalls = insertInto(Call);

export interface Proposal extends InspectedCall, Pick<Call, "toolUseId" | "turnId" | "attemptNumber"> {
  parentCallId: string | null;
  userRequest?: string | null;
  /** The same, as it may be stored. */
  maskedUserRequest?: string | null;
  /** What the client beside the agent says that it can do for this call. */
  client?: { confines: boolean; hasOwnPrompts: boolean; asksInTerminal: boolean };
}

export interface Judgement {
  kind: RequestKind;
  rules: Rules;
  decision: Decision & { verdict: Permission };
  /** For a call of which the server knows more than its input says. */
  summary?: string;
  inTerminal?: boolean;
  ruleFacts: RuleFacts;
  approvers?: Approvers;
  /** The rules whose limits it counts in, unless it is denied. */
  limits?: { met: Met[]; keys: LimitKeys };
}

/** Who is asked about a request at its present age. */
export function audienceOf({
  approvers,
  createdAt,
  now,
}: LockedCall): Pick<Call, "approverTeamIds" | "adminsApprove" | "escalateAt"> {
  if (!approvers) return { approverTeamIds: null, adminsApprove: null, escalateAt: null };
  const { teamIds, admins, nextSeconds } = audienceAt(approvers, (Number(now) - Number(createdAt)) / 1000);
  const escalateAt = nextSeconds === undefined ? null : secondsAfter(createdAt, nextSeconds);
  return { approverTeamIds: teamIds, adminsApprove: admins, escalateAt };
}

/** A team's rule sets a request's life in place of the workspace, and a session can still shorten it. */
function lifeOf({ row }: LockedSession, { decision }: Judgement, facts: Facts): number {
  const ruled = decision.team?.expiresSeconds;
  return ruled === undefined ? facts.ttlSeconds : Math.min(ruled, row.requestTtlSeconds ?? ruled);
}

/** A new call takes its first moves at once, so that an allowed one costs a single insert. */
function firstState(
  tool: string,
  decision: Judgement["decision"],
  facts: Facts,
  lifeSeconds: number,
  start: Start | null,
): Partial<Call> {
  const { now } = facts;
  const expiresAt = secondsAfter(now, lifeSeconds);
  switch (decision.verdict) {
    case "deny":
      return {
        state: "denied",
        cause: decision.rule === "interrupted" ? "cancelled" : "policy",
        result: refusalResult(tool, decision),
        decidedAt: now,
        finishedAt: now,
      };
    case "ask":
      return {
        state: "pending",
        expiresAt,
        approvalsNeeded: decision.approvals,
        autoApproveAt: decision.autoApprovable ? secondsAfter(now, facts.countdownSeconds) : null,
      };
    case "allow":
      return start
        ? {
            state: "started",
            runnerAttempt: start.attempt,
            runDeadline: runDeadline(now, start),
            decidedAt: now,
            startedAt: now,
          }
        : { state: "approved", expiresAt, decidedAt: now };
  }
}

function newCall(
  { row }: LockedSession,
  proposal: Proposal,
  { kind, rules, decision, summary, inTerminal = false, ruleFacts, approvers }: Judgement,
  facts: Facts,
): LockedCall {
  const { tool, input, effects, toolUseId, turnId, attemptNumber } = proposal;
  const { now, summaryTemplate, linkPath } = facts;
  const inputSalt = randomUUID();
  return {
    id: randomUUID(),
    workspaceId: row.workspaceId,
    sessionId: row.id,
    turnId,
    attemptNumber,
    toolUseId,
    kind,
    tool,
    input,
    inputSalt,
    inputDigest: digestOf(inputSalt, proposal),
    redaction: null,
    masked: null,
    exact: null,
    effects,
    rules,
    verdict: decision.verdict,
    rule: decision.rule,
    reason: decision.reason,
    span: decision.span ?? null,
    summary:
      summary ??
      (summaryTemplate ? fillTemplate(summaryTemplate, input) : summarize(proposal, effects, decision)),
    approvalsNeeded: 0,
    rememberable: decision.rememberable,
    achieves: achieves(proposal, rules),
    confined: decision.confined ?? null,
    wouldAsk: decision.wouldAsk ?? false,
    inTerminal,
    linkPath,
    ruleFacts,
    teamRuleIds: teamRuleIdsOf(decision),
    watchedRuleIds: decision.watched ?? null,
    userRequest:
      decision.verdict === "ask" && row.kind === "attached" && proposal.maskedUserRequest
        ? clip(proposal.maskedUserRequest, MAX_USER_REQUEST)
        : null,
    approvers: approvers ?? null,
    approverTeamIds: null,
    adminsApprove: null,
    escalateAt: null,
    state: "pending",
    cause: null,
    runnerAttempt: null,
    answers: null,
    answerReceiptIds: [],
    result: null,
    expiresAt: null,
    autoApproveAt: null,
    runDeadline: null,
    decidedAt: null,
    startedAt: null,
    finishedAt: null,
    createdAt: now,
    now,
  };
}

/** Stores a call with its verdict. With no `start`, an allowed call waits as `approved`. */
export function recordCall(
  session: LockedSession,
  proposal: Proposal,
  judgement: Judgement,
  facts: Facts,
  start: Start | null,
): LockedCall {
  const call = newCall(session, proposal, judgement, facts);
  Object.assign(
    call,
    firstState(proposal.tool, judgement.decision, facts, lifeOf(session, judgement, facts), start),
    audienceOf(call),
  );
  session.tx.enqueueItem(insertCalls, call);
  for (const hooks of callHooks) hooks.recorded?.(session, call);
  const { limits, ruleFacts } = judgement;
  if (limits && call.state !== "denied") countInLimits(session.tx, call.id, limits.met, limits.keys);
  if (call.state === "started") session.noteStarted(call.tool);
  recordAudit(
    session.tx,
    auditEntry(session, call, "call_verdict", byPolicy(session), {
      verdict: call.verdict,
      rule: call.rule,
      ...marksOf(call),
      ...(ruleFacts.revision > 0 && { rulesRevision: ruleFacts.revision }),
      ...(call.watchedRuleIds && { watchedRules: call.watchedRuleIds }),
    }),
    ...(call.state === "started" ? [auditEntry(session, call, "call_started", byRunner(session))] : []),
  );

  session.attribute(call);
  announceProposal(session, call, proposal.parentCallId);
  if (call.state === "pending") announceRequest(session, call);
  announceResult(session, call);
  return call;
}
