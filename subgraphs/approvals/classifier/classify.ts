import type { ToolCall } from "../../../policy";
import type { Services } from "../../../schema";

export interface Classification {
  verdict: "allow" | "deny";
  rule: string;
  reason: string;
}

/** Judges a call in a person's place. It never throws: whatever goes wrong is a denial that names the cause. */
export async function classify(
  _services: Services,
  _call: ToolCall,
  _userRequest: string | null,
): Promise<Classification> {
  return {
    verdict: "deny",
    rule: "classifier_unavailable",
    reason: "Auto mode needs a classifier, and the server has no key for one.",
  };
}
