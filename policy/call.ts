import type { Effects } from "./effects";
import type { ToolCall } from "./types";
import { kindOf, type ToolKind } from "./tools";

/** A call as the policy sees it, whichever agent made it. It is made once, where the call enters. */
export interface InspectedCall extends ToolCall {
  kind: ToolKind;
  effects: Effects;
}

export function inspectedCall({ tool, input }: ToolCall, effects: Effects): InspectedCall {
  return { tool, kind: kindOf(tool), input, effects };
}

/** The built-in rules read nothing from an input, so a call's effects may stand for it. */
export function asCall(subject: InspectedCall | Effects): InspectedCall {
  return "effects" in subject ? subject : inspectedCall({ tool: subject.tool, input: {} }, subject);
}
