// What a team's rules make of a verdict. The strictest wins: deny, then ask, then allow.
import type { InspectedCall } from "../call";
import { decision } from "../decision";
import type { Decision, Rules } from "../types";
import { quoted } from "../visible";
import { questionOf } from "./places";
import type { RuleMatch } from "./types";

/** Before a team rule's id, in a verdict's `rule`. */
export const TEAM_RULE = "team:";

/** The team's rules that gave a verdict: all that ask, or the one that allowed or denied. */
export function teamRuleIdsOf({ team, rule }: Decision): string[] | null {
  return team?.rules ?? (rule.startsWith(TEAM_RULE) ? [rule.slice(TEAM_RULE.length)] : null);
}

/** A team's rule says all that these would. */
const SAID_BY_RULE = ["declared_write", "undeclared_tool", "unknown_program"];
const MAX_REASONS = 5;

function enforced({ team }: Rules, then: RuleMatch["then"]): RuleMatch[] {
  return team?.matches.filter((match) => match.then === then && !match.watch) ?? [];
}

export function teamDecision({ id, then, reason }: RuleMatch): Decision {
  return decision(then, TEAM_RULE + id, reason);
}

function withSpan(decided: Decision, { parts = [] }: RuleMatch, { effects }: InspectedCall): Decision {
  const span = effects.parts[parts[0] ?? -1]?.span;
  return span ? { ...decided, span } : decided;
}

export function teamDenial(call: InspectedCall, rules: Rules): Decision | null {
  const [denying] = enforced(rules, "deny");
  return denying ? withSpan(teamDecision(denying), denying, call) : null;
}

/** Null unless a team's rule asks. `builtIn` is the verdict without it, whose reason and approvals still hold. */
export function teamQuestion(call: InspectedCall, rules: Rules, builtIn: Decision): Decision | null {
  const asking = enforced(rules, "ask");
  // The request is named for a rule that says who must approve, where there is one.
  const first = asking.find(({ approvers }) => approvers) ?? asking[0];
  if (!first || builtIn.verdict === "deny") return null;
  const team = questionOf(asking);
  const reasons = [...new Set([first, ...asking].map(({ reason }) => reason))].slice(0, MAX_REASONS);
  if (builtIn.verdict !== "allow" && !SAID_BY_RULE.includes(builtIn.rule)) reasons.push(builtIn.reason);
  const approvals = Math.max(builtIn.approvals, team.places.length);
  const span = builtIn.span && { span: builtIn.span };
  return withSpan(
    { ...teamDecision(first), ...span, reason: reasons.join(" "), approvals, team },
    first,
    call,
  );
}

const WOULD = { allow: "allowed", ask: "asked about", deny: "denied" };

/** Notes each watched rule that would have changed a verdict, by deciding again with that rule in force. */
export function withWatched(
  decided: Decision,
  rules: Rules,
  decideAgain: (rules: Rules) => Decision,
): Decision {
  const { team } = rules;
  const outcome = ({ verdict, team: question }: Decision): string =>
    JSON.stringify([verdict, question?.places]);
  const watched = (team?.matches ?? []).filter((match) => {
    if (!team || !match.watch) return false;
    const matches = team.matches.map((other) => (other === match ? { ...other, watch: undefined } : other));
    return outcome(decideAgain({ ...rules, team: { ...team, matches } })) !== outcome(decided);
  });
  if (watched.length === 0) return decided;
  const notes = watched
    .slice(0, MAX_REASONS)
    .map(({ id, then }) => `The watched rule ${quoted(id)} would have ${WOULD[then]} it.`);
  return { ...decided, reason: [decided.reason, ...notes].join(" "), watched: watched.map(({ id }) => id) };
}
