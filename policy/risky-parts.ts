import { decisionOn } from "./decision";
import { type Effect, type Effects, type Part, TRAITS } from "./effects";
import { partsByHarm } from "./harm";
import { houseQuestion } from "./house";
import { PUSH_KINDS } from "./push";
import { isOutOfRange } from "./range";
import type { Decision, Rules } from "./rules";

/** A stretch of a shell command that whoever answers must see, and why. */
interface RiskyPart {
  span: NonNullable<Decision["span"]>;
  reason: string;
}

/** Every part of a shell command that would ask on its own, and every push, the most harmful first. */
export function riskyParts(
  effects: Effects,
  rules: Rules,
  decided: Pick<Decision, "span" | "reason">,
): RiskyPart[] {
  const asks = (effect: Effect, part: Part): boolean =>
    isOutOfRange(effect, part, rules) ||
    PUSH_KINDS.some((kind) => kind === effect.kind) ||
    (rules.mode === "plan" && !TRAITS[effect.kind].onlyReads);
  const questions = [
    ...partsByHarm(effects, asks).map((finding) => decisionOn(finding, "ask", finding.effect.kind)),
    ...effects.parts.flatMap((part) => houseQuestion({ ...effects, parts: [part] }, rules.house) ?? []),
    decided,
  ];
  // A loop has a part for each round, all at one place in the text.
  const byPlace = new Map<string, RiskyPart>();
  for (const { span, reason } of questions) {
    const place = `${span?.start} ${span?.end}`;
    if (span && !byPlace.has(place)) byPlace.set(place, { span, reason });
  }
  return [...byPlace.values()];
}
