import type { InspectedCall } from "./call";
import { isPush } from "./effects";
import type { Rules } from "./types";
import { isRepositoryTool, operationOf } from "./tools";

/** Whether the call is a declared write, a push, or the opening of a pull request. */
export function achieves({ tool, kind, effects }: InspectedCall, rules: Rules): boolean {
  if (isRepositoryTool(tool, rules.tools))
    return isPush(effects) || tool === "mcp__github__create_pull_request";
  if (kind === "shell") return isPush(effects) && !rules.sandboxed;
  return (operationOf(tool, rules) ?? "read") !== "read";
}
