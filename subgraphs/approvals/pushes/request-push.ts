import { randomUUID } from "node:crypto";
import { inspect, inspectedCall, PUSH_TOOL } from "../../../policy";
import { actorOf, ApiError, type Caller } from "../../../schema";
import { topics } from "../../../store";
import { assertOpen, type LockedSession } from "../../sessions";
import { loadFacts } from "../calls/facts";
import { recordCall } from "../calls/record-call";
import { judge } from "../verdicts/judge";
import { planPush, recordPush } from "./propose";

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
    ...inspectedCall(call, inspect(call, null)),
    toolUseId: `push_${randomUUID()}`,
    turnId: null,
    attemptNumber: null,
    parentCallId: null,
  };
  const facts = await loadFacts(session.tx, session.row.id, proposal);
  const judgement = await judge(session, proposal, facts, { summary: plan.summary });
  if (!judgement) throw new Error("A push never goes to the classifier.");
  const { verdict, reason } = judgement.decision;
  if (verdict === "deny") return new ApiError("GITHUB_REFUSED", reason);

  const recorded = recordCall(session, proposal, judgement, facts, null);
  recordPush(session, recorded, plan, actorOf(caller), receiptId);
  if (verdict === "allow") session.tx.wake(topics.turns);
  return recorded.id;
}
