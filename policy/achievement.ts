import { type Effects, isPush } from "./effects";
import type { Rules } from "./rules";
import { countsAs, isRepositoryTool, operationOf } from "./tools";

/** Whether the call is a declared write, a push, or the opening of a pull request. */
export function achieves(effects: Effects, rules: Rules): boolean {
  const { tool } = effects;
  if (isRepositoryTool(tool, rules.tools))
    return isPush(effects) || tool === "mcp__github__create_pull_request";
  if (countsAs(tool) === "Bash") return isPush(effects) && !rules.sandboxed;
  return (operationOf(tool, rules) ?? "read") !== "read";
}
