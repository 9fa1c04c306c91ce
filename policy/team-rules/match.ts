// Which of a workspace's rules a call meets. Limits need the store, so they are applied in a second step.
import type { InspectedCall } from "../call";
import type { Part } from "../effects";
import { quoted, visible } from "../visible";
import { candidateRules } from "./candidates";
import type { Condition } from "./cel/condition";
import type { Rule, RuleSet } from "./compile";
import { durationOf } from "./durations";
import type { RuleMatch, TeamRules } from "./types";
import type { CallContext } from "./variables";
import { type View, Views } from "./views";
import { startedBy } from "./wrappers";

/** A rule whose `tools`, `agents` and `when` a call has met, or for which that could not be told. */
export interface Met {
  rule: Rule;
  parts: Part[];
  fault?: string;
  /** What the call adds to the rule's limit. */
  amount: number;
}

/** What each limit's window already holds, by its rule's id. */
export type Usage = Record<string, number>;

/** Sums are compared in millionths, so that 0.1 and 0.2 do not exceed 0.3. */
const PRECISION = 1e6;
const MAX_AMOUNT = 1e18;
const NOTHING = new Set<never>();

export function rulesMet(ruleSet: RuleSet, call: InspectedCall, context: CallContext): Met[] {
  const views = new Views(call, context);
  return candidateRules(ruleSet, call.tool, context.session.agent, views)
    .map((rule) => (rule.then === "allow" ? allowing(rule, views) : holdingBack(rule, views)))
    .filter((met) => met !== null);
}

function outcomesOf(condition: Condition | null, views: View[]): (boolean | string)[] {
  if (!condition) return views.map(() => true);
  return condition
    .evaluate(views.map(({ bindings }) => bindings))
    .map(
      ({ value, fault }) => fault ?? (typeof value === "boolean" ? value : "it gives neither true nor false"),
    );
}

/** A command that pushes two branches has two views, and both must hold. */
function allowing(rule: Rule, views: Views): Met | null {
  const each = views.ofEachCommand(rule.condition?.variables ?? NOTHING);
  const outcomes = outcomesOf(rule.condition, each);
  const failed = new Set(each.filter((_, index) => outcomes[index] !== true).map(({ part }) => part));
  const held = each.filter(({ part }) => !failed.has(part) && !isUnnamedWrapper(rule, part));
  return held.length > 0 ? { rule, parts: held.flatMap(({ part }) => part ?? []), amount: 0 } : null;
}

/** A condition on commands has not judged what a wrapper starts: `command.program != "rm"` must not allow `sudo rm`. */
function isUnnamedWrapper({ condition }: Rule, part: Part | undefined): boolean {
  if (!part || !(condition?.variables.has("command") || condition?.variables.has("input"))) return false;
  const [program = ""] = part.words;
  const args = (part.exactWords ?? part.words).slice(1);
  return startedBy(program, args).length > 0 && !condition.source.split(/[^\w-]+/).includes(program);
}

function holdingBack(rule: Rule, views: Views): Met | null {
  const { condition, sum } = rule;
  const each = views.ofAnything(
    sum ? new Set([...(condition?.variables ?? []), ...sum.variables]) : (condition?.variables ?? NOTHING),
  );
  const outcomes = outcomesOf(condition, each);
  if (outcomes.every((outcome) => outcome === false)) return null;
  const held = each.filter((_, index) => outcomes[index] === true);
  const failed = outcomes.findIndex((outcome) => typeof outcome === "string");
  // Under a limit, a command that cannot be told must not hide behind one that can.
  if (failed !== -1 && (held.length === 0 || rule.limit)) {
    const fault = `Its condition could not be evaluated, so it applies: ${outcomes[failed]}.`;
    return { rule, parts: partOf(each[failed]), fault, amount: sum ? 0 : 1 };
  }
  return { rule, parts: partOf(held[0]), ...amountOf(sum, held) };
}

function partOf(view: View | undefined): Part[] {
  return view?.part ? [view.part] : [];
}

function amountOf(sum: Condition | null, held: View[]): Pick<Met, "amount" | "fault"> {
  if (!sum) return { amount: 1 };
  let amount = 0;
  for (const outcome of sum.evaluate(
    (sum.variables.has("command") ? held : held.slice(0, 1)).map((view) => view.bindings),
  )) {
    const value = typeof outcome.value === "bigint" ? Number(outcome.value) : outcome.value;
    const isAmount = typeof value === "number" && value >= 0 && value <= MAX_AMOUNT;
    if (!isAmount) {
      const why =
        outcome.fault ??
        (typeof value === "number" ? "the amount is negative or too large" : "the amount is no number");
      return { amount: 0, fault: `Its sum could not be evaluated, so it applies: ${why}.` };
    }
    amount += value;
  }
  return { amount };
}

/** What `decide` is given: the rules that were met, less those whose limit this call stays within. */
export function teamRulesFor(ruleSet: RuleSet, call: InspectedCall, met: Met[], usage: Usage): TeamRules {
  const { folders } = ruleSet;
  const applying = met.filter(({ rule, fault, amount }) => {
    const most = rule.limit?.calls ?? rule.limit?.max;
    if (most === undefined || fault) return true;
    return Math.round(((usage[rule.id] ?? 0) + amount) * PRECISION) > Math.round(most * PRECISION);
  });
  return {
    matches: applying.map((each) => matchOf(each, call)),
    ...(folders.read.length + folders.write.length > 0 && { folders }),
  };
}

function matchOf({ rule, parts, fault }: Met, call: InspectedCall): RuleMatch {
  const { id, then, approvers, escalate, expires, unconfined, watch } = rule;
  const covered = new Set(parts);
  const indexes = call.effects.parts.flatMap((part, index) => (covered.has(part) ? index : []));
  return {
    id,
    then,
    reason: [rule.reason ? visible(rule.reason.replace(/\s+/g, " ")) : reasonFor(rule, fault), fault]
      .filter(Boolean)
      .join(" "),
    ...(indexes.length > 0 && { parts: indexes }),
    ...(approvers && { approvers }),
    ...(escalate && { escalate: { afterSeconds: escalate.after, team: escalate.team } }),
    ...(expires && { expiresSeconds: expires }),
    ...(unconfined && { unconfined }),
    ...(watch && { watch }),
  };
}

const VERBS = { allow: "allows", ask: "asks about", deny: "denies" };

function reasonFor({ id, then, when, limit }: Rule, fault: string | undefined): string {
  const start = `The team's rule ${quoted(id)} ${VERBS[then]}`;
  if (!limit || fault)
    return when ? `${start} calls where ${quoted(when.replace(/\s+/g, " "), 200)}.` : `${start} this call.`;
  const most = limit.sum
    ? `${limit.max} for ${quoted(limit.sum)}`
    : `${limit.calls} ${limit.calls === 1 ? "call" : "calls"}`;
  const whose = limit.by === "workspace" ? "" : ` for each ${limit.by}`;
  return `${start} calls over its limit of ${most} in ${durationOf(limit.per)}${whose}.`;
}
