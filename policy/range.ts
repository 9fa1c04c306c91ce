import { belongsInside, crossing, isContained, type Place, placeOf } from "./confinement";
import { decision, decisionOn } from "./decision";
import { type Effect, type Effects, type Finding, gravest, type Part, TRAITS } from "./effects";
import { partsByHarm } from "./harm";
import { houseCovers } from "./house";
import type { Decision, Rules } from "./types";
import { allowedBy } from "./team-rules/allow";
import { teamDecision } from "./team-rules/verdict";
import { quoted } from "./visible";

/** The gravest effect that is not known to only read. */
export function firstChange(effects: Effects): Finding | null {
  return gravest(effects, ({ kind }) => !TRAITS[kind].onlyReads);
}

/** The verdict on a built-in call, by the session's mode. */
export function byRange(effects: Effects, rules: Rules): Decision {
  if (rules.mode === "plan") return byPlan(effects, rules);
  const place = placeOf(effects, rules);
  if (!gravest(effects, (effect) => !isInRange(effect, rules, place))) return inRange();
  const fault = gravestOutOfRange(effects, rules);
  if (!fault) return broughtIntoRange(effects, rules, place);
  const verdict = rules.mode === "auto" ? "classify" : "ask";
  const outside = place === "outside" && belongsInside(fault.effect) ? crossing(effects) : null;
  if (!outside) return decisionOn(fault, verdict, fault.effect.kind);
  return decisionOn(fault, verdict, "mixed_command", `And ${quoted(outside.part.text)} needs the outside.`);
}

function broughtIntoRange(effects: Effects, rules: Rules, place: Place | null): Decision {
  const ruleFor = allowedBy(effects, rules);
  const lifted = gravest(
    effects,
    (effect, part) => !isInRange(effect, rules, place) && !!ruleFor(effect, part),
  );
  const allowing = lifted && ruleFor(lifted.effect, lifted.part);
  return allowing
    ? teamDecision(allowing)
    : decision("allow", "house_command", "The profile brings this command into range.");
}

/** Tells which of a call's effects neither the mode, the walls, a house command nor a team's rule bring into range. */
export function outOfRangeIn(effects: Effects, rules: Rules): (effect: Effect, part: Part) => boolean {
  const place = placeOf(effects, rules);
  const ruleFor = allowedBy(effects, rules);
  // A house command is trusted inside the walls, and gives no leave to cross them.
  return (effect, part) =>
    !isInRange(effect, rules, place) &&
    !ruleFor(effect, part) &&
    (place === "outside" || !houseCovers(effect, part, rules.house));
}

/** The gravest such effect of the most harmful part. What the walls would have contained comes last. */
export function gravestOutOfRange(effects: Effects, rules: Rules): Finding | null {
  const isOutOfRange = outOfRangeIn(effects, rules);
  const leaves = placeOf(effects, rules) === "outside";
  const [fault] = partsByHarm(
    effects,
    (effect, part) => isOutOfRange(effect, part) && !(leaves && belongsInside(effect)),
  );
  return fault ?? (leaves ? gravest(effects, isOutOfRange) : null);
}

function byPlan(effects: Effects, rules: Rules): Decision {
  const place = placeOf(effects, rules);
  const [fault] = partsByHarm(effects, (effect) => !isInRange(effect, rules, place));
  if (fault) return decisionOn(fault, "ask", fault.effect.kind);
  const change = firstChange(effects);
  return change
    ? decisionOn(change, "ask", "plan_mode", "In plan mode only reading is in range.")
    : inRange();
}

function inRange(): Decision {
  return decision("allow", "in_range", "All of the call is in range.");
}

function isInRange(effect: Effect, { sandboxed, mode }: Rules, place: Place | null): boolean {
  const { inRange: where, walls } = TRAITS[effect.kind];
  if (place === "outside" && walls === "code") return false;
  return (
    where === "always" || where === mode || (where === "sandbox" && sandboxed) || isContained(effect, place)
  );
}
