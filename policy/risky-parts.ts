import { decisionOn } from "./decision";
import { type Effect, type Effects, type Part, TRAITS } from "./effects";
import { withinFolders } from "./folders";
import { partsByHarm } from "./harm";
import { houseQuestion } from "./house";
import { PUSH_KINDS } from "./push";
import { outOfRangeIn } from "./range";
import type { Decision, Rules } from "./types";

/** A stretch of a shell command that whoever answers must see, and why. */
interface RiskyPart {
  span: NonNullable<Decision["span"]>;
  reason: string;
  folder: string | null;
}

/** Where a shell command starts, as `Part.folder` spells it. Null if that is not known. */
export function startFolder({ parts }: Effects): string | null {
  return parts.find(({ folder }) => folder !== undefined)?.folder ?? null;
}

/** Every part of a shell command that would ask on its own, and every push, the most harmful first. */
export function riskyParts(
  inspected: Effects,
  rules: Rules,
  decided: Pick<Decision, "span" | "reason">,
): RiskyPart[] {
  const effects = withinFolders(inspected, rules);
  const isOutOfRange = outOfRangeIn(effects, rules);
  const asks = (effect: Effect, part: Part): boolean =>
    isOutOfRange(effect, part) ||
    PUSH_KINDS.some((kind) => kind === effect.kind) ||
    (rules.mode === "plan" && !TRAITS[effect.kind].onlyReads);
  const found = [
    ...(rules.team?.matches ?? []).flatMap(({ then, watch, parts = [], reason }) => {
      const part = then === "ask" && !watch && effects.parts[parts[0] ?? -1];
      return part ? { part, reason } : [];
    }),
    ...partsByHarm(effects, asks).map((finding) => ({
      part: finding.part,
      reason: decisionOn(finding, "ask", finding.effect.kind).reason,
    })),
    ...effects.parts.map((part) => ({
      part,
      reason: houseQuestion({ ...effects, parts: [part] }, rules.house)?.reason,
    })),
  ];
  // A loop has a part for each round, all at one place in the text.
  const byPlace = new Map<string, RiskyPart>();
  for (const { part, reason: ownReason } of found) {
    const { span, folder = null } = part;
    const reason = isAt(part, decided.span) ? decided.reason : ownReason;
    const place = `${span?.start} ${span?.end} ${folder}`;
    if (span && reason && !byPlace.has(place)) byPlace.set(place, { span, reason, folder });
  }
  return [...byPlace.values()];
}

export function isAt({ span }: Part, wanted: Decision["span"]): boolean {
  return span !== undefined && span.start === wanted?.start && span.end === wanted.end;
}
