// Judges a call with no server, so with no history but what a trial lists.
import { inspectedCall, type InspectedCall } from "../call";
import { decide } from "../decide";
import { inspect } from "../inspect";
import type { Files } from "../paths/files";
import { isWithin } from "../paths/names";
import type { Decision, ToolCall } from "../types";
import { countsAs, defaultRules } from "../tools";
import { scanAddresses } from "./addresses";
import type { RuleSet } from "./compile";
import type { RuleTest } from "./format";
import { rulesMet, teamRulesFor, type Usage } from "./match";
import { originsOf } from "./origins";
import type { TeamRules } from "./types";

const WORKSPACE = "/workspace";
const HOME = "/home/person";

/** An empty workspace, in which any folder can be entered. */
const FILES: Files = {
  workspace: WORKSPACE,
  cwd: WORKSPACE,
  home: HOME,
  privateFolders: [],
  kind: (path) => (isWithin(WORKSPACE, path) || isWithin(HOME, path) ? "directory" : null),
  canEnter: () => true,
  readLink: (path) => path,
  list: () => [],
  readText: () => null,
};

const inspected = (call: ToolCall): InspectedCall => inspectedCall(call, inspect(call, FILES));

/** What the rules say of a call in a new session, after the calls that the trial lists. */
export function teamRulesInTrial(
  ruleSet: RuleSet,
  call: InspectedCall,
  trial: RuleTest,
  hosted = false,
): TeamRules {
  const { agent, person, now, confined } = trial;
  const profile = confined ? "attached-confined" : "attached";
  const tools = new Set<string>();
  const usage = Object.create(null) as Usage;
  const sources = new Map<string, string>();

  function meet(made: InspectedCall): ReturnType<typeof rulesMet> {
    const origins = originsOf(scanAddresses(made.input).addresses, trial.user_request, sources);
    const operation = made.tool === call.tool ? (trial.operation ?? "") : "";
    const session = { tools: [...tools], agent, profile, hosted, confined };
    return rulesMet(ruleSet, made, { operation, session, person, now, origins });
  }

  for (const earlier of trial.after) {
    const made = inspected(earlier);
    for (let time = 0; time < earlier.times; time++) {
      for (const { rule, amount } of meet(made)) usage[rule.id] = (usage[rule.id] ?? 0) + amount;
      tools.add(countsAs(earlier.tool));
    }
    for (const { value } of scanAddresses(earlier.result).addresses)
      sources.set(value, sources.get(value) ?? earlier.tool);
  }
  return teamRulesFor(ruleSet, call, meet(call), usage);
}

/** The verdict on a trial's call, in an attached session with an empty workspace. */
export function tryCall(ruleSet: RuleSet, trial: RuleTest): Decision {
  const { mode, confined, operation } = trial;
  const call = inspected(trial);
  const declared = operation ? { operation, approvals: 1 } : null;
  return decide(
    call,
    defaultRules({ mode, confined, declared, team: teamRulesInTrial(ruleSet, call, trial) }),
  );
}
