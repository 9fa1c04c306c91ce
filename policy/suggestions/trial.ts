// Judges a recorded call as if some allowances had been in the team's file.
import { LRUCache } from "lru-cache";
import { asCall } from "../call";
import type { Effects } from "../effects";
import type { Rules } from "../types";
import { type CallContext, compileRules, rulesMet, type RuleSet, teamRulesFor } from "../team-rules";
import type { Allowance, Folder } from "./allowance";

/** An allowance reads only the command and its pushes, so a call's input and session are not needed. */
const NO_CONTEXT: CallContext = {
  operation: "",
  session: { tools: [], agent: "", profile: "", hosted: false, confined: false },
  person: { email: "", teams: [] },
  now: "",
  origins: [],
};

const compiled = new LRUCache<string, { ruleSet?: RuleSet }>({ max: 2000 });

/** The file that holds only this allowance. Undefined if no file could hold it. */
export function ruleSetOf({ id, rule, folder }: Allowance): RuleSet | undefined {
  const file = rule ? { rules: [rule] } : { folders: { [folder.access]: [folder.path] } };
  const known = compiled.get(id) ?? compileRules(JSON.stringify({ version: 1, ...file }));
  compiled.set(id, known);
  return known.ruleSet;
}

export function rulesWith(allowances: Allowance[], effects: Effects, rules: Rules): Rules {
  const call = asCall(effects);
  const ruleSets = allowances.flatMap((allowance) => ruleSetOf(allowance) ?? []);
  const matches = ruleSets.flatMap(
    (ruleSet) => teamRulesFor(ruleSet, call, rulesMet(ruleSet, call, NO_CONTEXT), {}).matches,
  );
  const listed = (access: Folder["access"]): string[] =>
    [rules.team, ...ruleSets].flatMap((each) => each?.folders?.[access] ?? []);
  return {
    ...rules,
    team: {
      ...rules.team,
      matches: [...(rules.team?.matches ?? []), ...matches],
      folders: { read: listed("read"), write: listed("write") },
    },
  };
}
