// Gathers what `decide` needs to know about a new call. The verdict itself is the policy's alone.
import { type Classification, decide, PUSH_TOOL, type Rules } from "../../../policy";
import type { LockedSession } from "../../sessions";
import { isRemembered } from "../answers/remembered";
import { takesTerminalAnswer } from "../answers/terminal";
import { type Facts, rulesFor } from "../calls/facts";
import { questionFault } from "../calls/questions";
import type { Judgement, Proposal } from "../calls/record-call";
import type { RequestKind } from "../calls/request-kind";
import { approversFor } from "../team-rules/approvers";
import { meetTeamRules } from "./team-rules";

/** What the caller has learnt of the call beforehand. */
export interface Findings {
  /** How a call of the platform's repository tools leaves the session's own work. */
  fault?: string;
  summary?: string;
  classification?: Classification;
}

function requestKindOf({ row }: LockedSession, { tool, kind }: Proposal): RequestKind {
  if (row.kind === "attached") return "permission";
  return kind === "question" ? "question" : tool === PUSH_TOOL ? "push" : "permission";
}

function inputFaultOf(kind: RequestKind, { input }: Proposal, { fault }: Findings): Rules["inputFault"] {
  if (fault) return { rule: "outside_own_work", reason: fault };
  const reason = kind === "question" && questionFault(input);
  return reason ? { rule: "invalid_input", reason } : undefined;
}

/** Null when the classifier has yet to be asked. */
export async function judge(
  session: LockedSession,
  proposal: Proposal,
  facts: Facts,
  findings: Findings,
): Promise<Judgement | null> {
  const kind = requestKindOf(session, proposal);
  const byPerson = kind === "push" && proposal.turnId === null;
  const { attached } = session.row.terms;
  const { client } = proposal;
  const rules: Rules = Object.assign(rulesFor(session.row, facts), {
    confined: (attached?.confine && client?.confines) || undefined,
    watching: (attached?.watch && client?.hasOwnPrompts) || undefined,
    byPerson: byPerson || undefined,
    interrupted: (!byPerson && facts.interrupted) || undefined,
    relaysQuestions: kind === "question" || undefined,
    inputFault: inputFaultOf(kind, proposal, findings),
    classification: findings.classification,
  });
  const { team, ruleFacts, limits } = await meetTeamRules(session, proposal, facts, rules);
  rules.team = team;
  let decision = decide(proposal, rules);
  if (decision.rememberable && (await isRemembered(session, proposal))) {
    rules.remembered = true;
    decision = decide(proposal, rules);
  }
  const { verdict } = decision;
  if (verdict === "classify") return null;
  const summary = verdict === "deny" ? undefined : findings.summary;
  const inTerminal = Boolean(client?.asksInTerminal) && takesTerminalAnswer(session.row, decision);
  const approvers =
    verdict === "ask" && decision.team ? await approversFor(session, decision.team) : undefined;
  return {
    kind,
    rules,
    decision: { ...decision, verdict },
    summary,
    inTerminal,
    approvers,
    ruleFacts,
    limits,
  };
}
