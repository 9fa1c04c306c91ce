// The rows of the verdict table that deny a call whatever its mode.
import type { InspectedCall } from "./call";
import { decision, decisionOn, type Row } from "./decision";
import { gravestOf } from "./effects";
import { firstChange } from "./range";
import type { Decision, Rules, Stop } from "./types";
import { cardPermission, countsAs, hasTool, isBuiltinTool, operationOf } from "./tools";
import { quoted } from "./visible";

export const REFUSALS: Row[] = [stopped, toolRefused, readOnlyWorkspace];

const STOPS: Record<Stop, string> = {
  session_ended: "The session has ended.",
  agent_archived: "The agent is archived.",
  profile_blocked: "The session's profile is blocked.",
  agent_halted: "The agent is halted.",
  workspace_halted: "The workspace is halted.",
};

function stopped(_call: InspectedCall, { stop }: Rules): Decision | null {
  return stop ? decision("deny", stop, STOPS[stop]) : null;
}

function toolRefused({ tool }: InspectedCall, rules: Rules): Decision | null {
  const grant = rules.byPerson ? { ...rules.tools, named: null, servers: null } : rules.tools;
  if (!hasTool(tool, grant)) {
    return decision("deny", "tool_unavailable", `This session has no tool ${quoted(tool)}.`);
  }
  if (cardPermission(tool, rules.toolPolicy) !== "deny") return null;
  return decision("deny", "tool_policy_deny", `The agent's card denies ${quoted(tool)}.`);
}

function readOnlyWorkspace({ tool, effects }: InspectedCall, rules: Rules): Decision | null {
  if (rules.writes !== "read_only") return null;
  const because = "The workspace is read-only.";
  const remote = gravestOf(effects, ["remote_subagent"]);
  if (remote) return decisionOn(remote, "deny", "read_only", because);
  if (operationOf(tool, rules) === "read") return null;
  if (!isBuiltinTool(countsAs(tool))) {
    return decision("deny", "read_only", `${quoted(tool)} is not known to only read. ${because}`);
  }
  const change = firstChange(effects);
  return change && decisionOn(change, "deny", "read_only", because);
}
