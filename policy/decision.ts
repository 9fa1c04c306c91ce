import type { InspectedCall } from "./call";
import { type Finding, TRAITS } from "./effects";
import type { Decision, Rules } from "./types";
import { quoted, visible } from "./visible";

type Verdict = Decision["verdict"];

const LOOSEST_FIRST: Verdict[] = ["allow", "classify", "ask", "deny"];

/** A row of the verdict table. It gives null when it does not apply. */
export type Row = (call: InspectedCall, rules: Rules) => Decision | null;

export function firstOf(rows: Row[], call: InspectedCall, rules: Rules): Decision | null {
  for (const row of rows) {
    const decided = row(call, rules);
    if (decided) return decided;
  }
  return null;
}

export function decision(verdict: Verdict, rule: string, reason: string): Decision {
  return { verdict, rule, reason, approvals: 1, autoApprovable: false, rememberable: false };
}

/** A decision whose reason names the part at fault, and may add a sentence on why that matters. */
export function decisionOn(finding: Finding, verdict: Verdict, rule: string, because?: string): Decision {
  const { part, effect } = finding;
  const name = part.span ? quoted(part.text) : visible(part.text);
  const sentence = `${name} ${TRAITS[effect.kind].says.replace("%", () => quoted(effect.subject))}.`;
  const made = decision(verdict, rule, because ? `${sentence} ${because}` : sentence);
  return part.span ? { ...made, span: part.span } : made;
}

function strictness({ verdict, wouldAsk }: Decision): number {
  return LOOSEST_FIRST.indexOf(verdict) * 2 + Number(wouldAsk ?? false);
}

/** The strictest decision, and the first of equals. It needs as many approvals as any of them. */
export function strictest(first: Decision, ...others: (Decision | null)[]): Decision {
  return others.reduce<Decision>((held, other) => {
    if (!other) return held;
    const stricter = strictness(other) > strictness(held);
    return { ...(stricter ? other : held), approvals: Math.max(held.approvals, other.approvals) };
  }, first);
}
