import { decide, type Decision, type Rules } from "../../../policy";
import type { LockedSession } from "../../sessions";
import type { RequestKind } from "../calls/call";
import { type Facts, rulesFor } from "../calls/facts";
import type { Judgement, Proposal } from "../calls/record-call";
import type { Classification } from "../classifier/classify";
import { confine } from "../pushes/confine";
import type { PushPlan } from "../pushes/propose";
import { PUSH_TOOL } from "../pushes/push";
import { isRemembered } from "../remember/remembered";
import { questionFault } from "../requests/questions";

function kindOf({ row }: LockedSession, { tool }: Proposal): RequestKind {
  if (row.kind === "attached") return "permission";
  return tool === "AskUserQuestion" ? "question" : tool === PUSH_TOOL ? "push" : "permission";
}

function outright(verdict: Decision["verdict"], rule: string, reason: string): Decision {
  return { verdict, rule, reason, approvals: 1, autoApprovable: false, rememberable: false };
}

/** A hosted agent's question is a request, whether or not its tool would have asked. */
function asQuestion({ input }: Proposal): Decision {
  const fault = questionFault(input);
  return fault
    ? outright("deny", "invalid_input", fault)
    : outright("ask", "question", "The agent has a question.");
}

async function decideWithMemory(
  session: LockedSession,
  proposal: Proposal,
  rules: Rules,
): Promise<{ rules: Rules; decision: Decision }> {
  const decision = decide(proposal.effects, rules);
  if (!decision.rememberable || !(await isRemembered(session, proposal))) return { rules, decision };
  const remembering = { ...rules, remembered: true };
  return { rules: remembering, decision: decide(proposal.effects, remembering) };
}

/** Null when the classifier has yet to be asked. */
export async function judge(
  session: LockedSession,
  proposal: Proposal,
  facts: Facts,
  classification: Classification | null,
): Promise<(Judgement & { push?: PushPlan }) | null> {
  const kind = kindOf(session, proposal);
  const judged = await decideWithMemory(session, proposal, rulesFor(session.row, facts));
  let { decision } = judged;
  if (decision.verdict !== "deny") {
    if (facts.interrupted) decision = outright("deny", "interrupted", "The turn was interrupted.");
    else if (kind === "question") decision = asQuestion(proposal);
  }
  const { fault, ...confined } = decision.verdict === "deny" ? {} : await confine(session, proposal);
  if (fault) decision = outright("deny", "outside_own_work", fault);
  const { verdict } = decision;
  if (verdict !== "classify")
    return { ...confined, kind, rules: judged.rules, decision: { ...decision, verdict } };
  return classification && { kind, rules: judged.rules, decision: { ...decision, ...classification } };
}
