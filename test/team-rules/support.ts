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

export const rulesPath = (ws) => `/v1/workspaces/${ws.id}/rules`;

/** Puts these rules, or this text, in force. */
export async function putRules(ws, rules, api = ws.owner) {
  const { revision } = await api.get(rulesPath(ws));
  const source = typeof rules === "string" ? rules : fileOf(rules);
  return api.put(rulesPath(ws), { source, expected_revision: revision });
}
