import { fixedRuleOfAuto } from "./auto";
import { decision, decisionOn, strictest } from "./decision";
import { type Effects, gravest, gravestOf, isPush, readsSecret, TRAITS } from "./effects";
import { houseQuestion } from "./house";
import { pushApproval } from "./push";
import { byRange, firstChange } from "./range";
import type { Decision, Rules, Stop } from "./rules";
import { cardPermission, countsAs, hasTool, isBuiltinTool, namedPermission, operationOf } from "./tools";
import { quoted } from "./visible";

/** A row of the verdict table. It gives null when it does not apply. */
type Row = (effects: Effects, rules: Rules) => Decision | null;

const REFUSALS: Row[] = [stopped, toolRefused, readOnlyWorkspace];
const TABLE: Row[] = [...REFUSALS, fixedRuleOfAuto, pushOrRepositoryTool];
const ORDINARY: Row[] = [failedInspection, alwaysAsks, bypass, remoteSubagent, declaredTool, undeclaredTool];

/** The verdict on a call. It touches nothing, and an error while deciding is a denial. */
export function decide(effects: Effects, rules: Rules): Decision {
  try {
    return firstOf(TABLE, effects, rules) ?? withMemory(ordinaryCall(effects, rules), effects, rules);
  } catch (error) {
    return failure(error);
  }
}

/** The denials that are checked again when an approved call starts. */
export function denialAtStart(effects: Effects, rules: Rules): Decision | null {
  try {
    return firstOf(REFUSALS, effects, rules);
  } catch (error) {
    return failure(error);
  }
}

function firstOf(rows: Row[], effects: Effects, rules: Rules): Decision | null {
  for (const row of rows) {
    const decided = row(effects, rules);
    if (decided) return decided;
  }
  return null;
}

function failure(error: unknown): Decision {
  return decision("deny", "error", `The call could not be judged: ${quoted(String(error))}.`);
}

const STOPS: Record<Stop, string> = {
  session_ended: "The session has ended.",
  agent_archived: "The agent is archived.",
  profile_blocked: "The session's profile is blocked.",
  agent_halted: "The agent is halted.",
  workspace_halted: "The workspace is halted.",
};

function stopped(_effects: Effects, { stop }: Rules): Decision | null {
  return stop ? decision("deny", stop, STOPS[stop]) : null;
}

function toolRefused({ tool }: Effects, rules: Rules): Decision | null {
  if (!hasTool(tool, rules.tools)) {
    return decision("deny", "tool_unavailable", `This session has no tool ${quoted(tool)}.`);
  }
  if (cardPermission(tool, rules.toolPolicy) !== "deny") return null;
  return decision("deny", "tool_policy_deny", `The agent's card denies ${quoted(tool)}.`);
}

function readOnlyWorkspace(effects: Effects, rules: Rules): Decision | null {
  if (rules.writes !== "read_only") return null;
  const because = "The workspace is read-only.";
  const remote = gravestOf(effects, ["remote_subagent"]);
  if (remote) return decisionOn(remote, "deny", "read_only", because);
  if (operationOf(effects.tool, rules) === "read") return null;
  if (!isBuiltinTool(countsAs(effects.tool))) {
    return decision("deny", "read_only", `${quoted(effects.tool)} is not known to only read. ${because}`);
  }
  const change = firstChange(effects);
  return change && decisionOn(change, "deny", "read_only", because);
}

function pushOrRepositoryTool(effects: Effects, rules: Rules): Decision | null {
  const approval = pushApproval(effects, rules);
  if (!approval) return null;
  if (countsAs(effects.tool) === "Bash") return strictest(approval, ordinaryCall(effects, rules));
  const question = alwaysAsks(effects, rules);
  return strictest(approval, question && withoutAsking(question, rules));
}

function ordinaryCall(effects: Effects, rules: Rules): Decision {
  return withoutAsking(firstOf(ORDINARY, effects, rules) ?? byRange(effects, rules), rules);
}

function alwaysAsks(effects: Effects, rules: Rules): Decision | null {
  const approvals = rules.declared?.approvals ?? 1;
  if (approvals > 1) {
    const reason = `${quoted(effects.tool)} needs the approval of ${approvals} people.`;
    return { ...decision("ask", "several_approvals", reason), approvals };
  }
  const house = houseQuestion(effects, rules.house);
  if (house || namedPermission(effects.tool, rules.toolPolicy) !== "ask") return house;
  return decision(
    "ask",
    "tool_policy_ask",
    `The agent's card asks before each ${quoted(effects.tool)} call.`,
  );
}

/** An error is never an allow, so neither a mode that never asks nor a classifier may answer for it. */
function failedInspection(effects: Effects, { mode }: Rules): Decision | null {
  const failed = gravestOf(effects, ["inspection_failed"]);
  return failed && decisionOn(failed, mode === "auto" ? "deny" : "ask", "inspection_failed");
}

function bypass(_effects: Effects, { mode }: Rules): Decision | null {
  return mode === "bypassPermissions" ? decision("allow", "bypass", "The session's mode never asks.") : null;
}

/** Starting a subagent counts as a read only because each of its calls is judged. */
function remoteSubagent(effects: Effects): Decision | null {
  const remote = gravestOf(effects, ["remote_subagent"]);
  return remote && decisionOn(remote, "ask", "remote_subagent");
}

function declaredTool({ tool }: Effects, rules: Rules): Decision | null {
  const operation = operationOf(tool, rules);
  if (operation === null) return null;
  if (operation === "read") return decision("allow", "declared_read", `${quoted(tool)} only reads.`);
  return {
    ...decision("ask", "declared_write", `${quoted(tool)} would ${operation} something.`),
    autoApprovable: rules.writes === "auto_approve" && rules.mode !== "plan",
  };
}

function undeclaredTool({ tool }: Effects, { mode, toolPolicy }: Rules): Decision | null {
  if (isBuiltinTool(countsAs(tool))) return null;
  if (mode !== "plan" && cardPermission(tool, toolPolicy) === "allow") {
    return decision("allow", "tool_policy_allow", `The agent's card allows ${quoted(tool)}.`);
  }
  const reason = `Nobody has declared what ${quoted(tool)} does.`;
  return decision(mode === "auto" ? "classify" : "ask", "undeclared_tool", reason);
}

function withoutAsking(decided: Decision, { mode }: Rules): Decision {
  if (mode !== "dontAsk" || decided.verdict !== "ask") return decided;
  const reason = `${decided.reason} The session's mode denies what would ask.`;
  return { ...decided, verdict: "deny", reason, autoApprovable: false };
}

function withMemory(decided: Decision, effects: Effects, rules: Rules): Decision {
  if (decided.verdict !== "ask" || !mayBeRemembered(decided, effects, rules)) return decided;
  if (!rules.remembered) return { ...decided, rememberable: true };
  return decision("allow", "remembered", "Someone allowed this call for the rest of the session.");
}

function mayBeRemembered({ approvals, rule }: Decision, effects: Effects, { sandboxed }: Rules): boolean {
  return (
    approvals === 1 &&
    rule !== "house_ask" &&
    (sandboxed || !isPush(effects)) &&
    !readsSecret(effects) &&
    !gravestOf(effects, ["secret_write"]) &&
    !gravest(effects, ({ kind }) => TRAITS[kind].blind === true)
  );
}
