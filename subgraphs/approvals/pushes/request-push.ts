import { randomUUID } from "node:crypto";
import { decide, inspect, type Rules } from "../../../policy";
import { actorOf, type Caller, ApiError } from "../../../schema";
import { topics } from "../../../store";
import { assertOpen, type LockedSession } from "../../sessions";
import { loadFacts, rulesFor } from "../calls/facts";
import { recordCall } from "../calls/record-call";
import { planPush, recordPush } from "./propose";
import { PUSH_TOOL } from "./push";

/** A card's lists say which tools its model gets, and no model asks here. What it forbids still holds. */
function withoutCardLists(rules: Rules): Rules {
  return { ...rules, tools: { ...rules.tools, named: null, servers: null } };
}

/** Makes a push that a person or key asks for: a call of the push tool that belongs to no turn. Gives its id. */
export async function requestPush(
  session: LockedSession,
  caller: Caller,
  repositoryId: string | null,
  receiptId: string,
): Promise<string | ApiError> {
  assertOpen(session.row);
  const plan = await planPush(session, { repository_id: repositoryId });
  if (plan instanceof ApiError) return plan;

  const call = { tool: PUSH_TOOL, input: { repository_id: plan.repositoryId } };
  const proposal = {
    ...call,
    effects: inspect(call, null),
    toolUseId: `push_${randomUUID()}`,
    turnId: null,
    attemptNumber: null,
    parentCallId: null,
  };
  const facts = await loadFacts(session.tx, session.row.id, proposal);
  const rules = withoutCardLists(rulesFor(session.row, facts));
  const decision = decide(proposal.effects, rules);
  const { verdict } = decision;
  if (verdict !== "allow" && verdict !== "ask") return new ApiError("GITHUB_REFUSED", decision.reason);

  const judgement = {
    kind: "push" as const,
    rules,
    decision: { ...decision, verdict },
    summary: plan.summary,
  };
  const recorded = await recordCall(session, proposal, judgement, facts, null);
  await recordPush(session, recorded, plan, actorOf(caller), receiptId);
  if (verdict === "allow") session.tx.wake(topics.turns);
  return recorded.id;
}
