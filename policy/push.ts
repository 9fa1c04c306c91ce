import { decision, decisionOn } from "./decision";
import { type Effects, gravestOf } from "./effects";
import type { Decision, PushRules, Rules } from "./types";
import { isRepositoryTool, PUSH_TOOL } from "./tools";
import { quoted } from "./visible";

export const PUSH_KINDS = [
  "forced_push",
  "deleting_push",
  "default_branch_push",
  "unclear_push",
  "push",
] as const;

const PLAN = "In plan mode only reading is in range.";

/** The verdict on a push or on one of the platform's repository tools; null for any other call. */
export function pushApproval(effects: Effects, rules: Rules): Decision | null {
  const { tool } = effects;
  if (tool === PUSH_TOOL && rules.tools.repositoryTools) {
    return { ...platformPush(rules), approvals: rules.push.approvals };
  }
  if (isRepositoryTool(tool, rules.tools)) {
    return rules.mode === "plan"
      ? decision("ask", "plan_mode", `${quoted(tool)} asks in plan mode.`)
      : decision("allow", "repository_tool", `${quoted(tool)} is confined to the session's own work.`);
  }
  const pushed = rules.sandboxed ? null : shellPush(effects, rules);
  return pushed && { ...pushed, approvals: rules.push.approvals };
}

function platformPush({ push, mode }: Rules): Decision {
  const decided = byPushTable(push);
  return decided.verdict === "allow" && mode === "plan" ? decision("ask", "plan_mode", PLAN) : decided;
}

function shellPush(effects: Effects, { push, mode }: Rules): Decision | null {
  const found = gravestOf(effects, PUSH_KINDS);
  if (!found) return null;
  const { verdict, rule, reason } = byPushTable(push);
  if (verdict === "deny") return decisionOn(found, verdict, rule, reason);
  if (found.effect.kind !== "push") return decisionOn(found, "ask", found.effect.kind);
  if (verdict === "allow" && mode === "plan") return decisionOn(found, "ask", "plan_mode", PLAN);
  return decisionOn(found, verdict, rule, reason);
}

function byPushTable({ policy, approveBeforePush, approvals }: PushRules): Decision {
  if (policy === "deny") return decision("deny", "push_denied", "The agent's push policy denies pushes.");
  if (approvals > 1)
    return decision("ask", "push_approval", `A push needs the approval of ${approvals} people.`);
  if (policy === "ask" || approveBeforePush)
    return decision("ask", "push_approval", "A push needs approval.");
  return decision("allow", "push_allowed", "The agent may push without approval.");
}
