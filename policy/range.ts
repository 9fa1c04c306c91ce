import { decision, decisionOn } from "./decision";
import { type Effect, type Effects, type Finding, gravest, type Part, TRAITS } from "./effects";
import { partsByHarm } from "./harm";
import { houseCovers } from "./house";
import type { Decision, Rules } from "./rules";

/** The gravest effect that is not known to only read. */
export function firstChange(effects: Effects): Finding | null {
  return gravest(effects, ({ kind }) => !TRAITS[kind].onlyReads);
}

/** The verdict on a built-in call, by the session's mode. */
export function byRange(effects: Effects, rules: Rules): Decision {
  if (rules.mode === "plan") return byPlan(effects, rules);
  if (!gravest(effects, (effect) => !isInRange(effect, rules))) return inRange();
  const fault = gravestOutOfRange(effects, rules);
  if (!fault) return decision("allow", "house_command", "The profile brings this command into range.");
  return decisionOn(fault, rules.mode === "auto" ? "classify" : "ask", fault.effect.kind);
}

/** Whether neither the mode nor a house command brings an effect into range. */
export function isOutOfRange(effect: Effect, part: Part, rules: Rules): boolean {
  return !isInRange(effect, rules) && !houseCovers(effect, part, rules.house);
}

/** The gravest such effect of the most harmful part. */
export function gravestOutOfRange(effects: Effects, rules: Rules): Finding | null {
  return partsByHarm(effects, (effect, part) => isOutOfRange(effect, part, rules))[0] ?? null;
}

function byPlan(effects: Effects, rules: Rules): Decision {
  const [fault] = partsByHarm(effects, (effect) => !isInRange(effect, rules));
  if (fault) return decisionOn(fault, "ask", fault.effect.kind);
  const change = firstChange(effects);
  return change
    ? decisionOn(change, "ask", "plan_mode", "In plan mode only reading is in range.")
    : inRange();
}

function inRange(): Decision {
  return decision("allow", "in_range", "All of the call is in range.");
}

function isInRange({ kind }: Effect, { sandboxed, mode }: Rules): boolean {
  const where = TRAITS[kind].inRange;
  return where === "always" || where === mode || (where === "sandbox" && sandboxed);
}
