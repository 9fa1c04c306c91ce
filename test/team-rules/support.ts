import { stringify } from "yaml";
import { compileRules, trialOf, tryCall } from "../../policy/team-rules";

export const fileOf = (rules, more = {}) => stringify({ version: 1, rules, ...more });

export function compiled(rules) {
  const { ruleSet, issues } = compileRules(
    fileOf(rules.map((rule, index) => ({ id: `r${index}`, ...rule }))),
  );
  if (issues) throw new Error(JSON.stringify(issues));
  return ruleSet;
}

/** The verdict on a shell command, or on a call, under these rules. Those with no id are r0, r1 and so on. */
export function judged(rules, call, more = {}) {
  const made = typeof call === "string" ? { tool: "Bash", input: { command: call } } : call;
  return tryCall(compiled(rules), trialOf({ ...made, ...more }));
}
