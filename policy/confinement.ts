// Where a call of a confined session runs, and what its walls make harmless.
import { type Effect, type Effects, type Finding, gravest, gravestOf, TRAITS } from "./effects";
import { isWithin } from "./paths/names";
import { TMP } from "./paths/roots";
import type { Decision, Rules } from "./types";
import { kindOf } from "./tools";
import { quoted } from "./visible";

/** A command runs inside the walls or outside them. A file tool works beside them, in the agent's own process. */
export type Place = "inside" | "outside" | "beside";

/** Null in a session that is not confined. */
export function placeOf(effects: Effects, rules: Rules): Place | null {
  if (!rules.confined || rules.sandboxed) return null;
  if (kindOf(effects.tool) !== "shell") return "beside";
  return crossing(effects) ? "outside" : "inside";
}

/** The gravest effect that cannot happen inside the walls. */
export function crossing(effects: Effects): Finding | null {
  return gravest(effects, ({ kind, subject }) => {
    // The session's own `/tmp` is only there inside. The host's would show as a path outside the workspace too.
    const isOwnSecret = kind.startsWith("secret_") && isWithin(subject, TMP);
    return TRAITS[kind].walls === "cross" && !isOwnSecret;
  });
}

/** Adds to a command that would leave the walls the first path that `find` says could lead it astray. */
export function withPlantedPath(effects: Effects, find: (words: string[]) => string[]): Effects {
  const outside = kindOf(effects.tool) === "shell" && crossing(effects);
  // Looking can run git, which must wait until someone has accepted any new settings.
  if (!outside || gravestOf(effects, ["protected_path_made"])) return effects;
  const [subject] = find(effects.parts.flatMap(({ words }) => words));
  if (subject === undefined) return effects;
  const planted: Effect = { kind: "planted_path", subject };
  const parts = effects.parts.map((part) =>
    part === outside.part ? { ...part, effects: [...part.effects, planted] } : part,
  );
  return { ...effects, parts };
}

/** Whether the walls make an effect harmless in this place. */
export function isContained({ kind }: Effect, place: Place | null): boolean {
  const { walls } = TRAITS[kind];
  if (walls === "containAnyTool") return place === "inside" || place === "beside";
  return walls === "contain" && place === "inside";
}

/** Whether an effect would run unasked inside the walls, and must not outside them. */
export function belongsInside(effect: Effect): boolean {
  return TRAITS[effect.kind].walls === "code" || isContained(effect, "inside");
}

/** Says on a command's decision where it runs. A question about leaving the walls says so, and is asked each time. */
export function withPlace(decided: Decision, place: Place | null): Decision {
  if (decided.verdict === "deny" || place === null || place === "beside") return decided;
  if (place === "inside") return { ...decided, confined: true };
  const reason = decided.verdict === "allow" ? decided.reason : `${decided.reason} It will run unconfined.`;
  return { ...decided, reason, confined: false };
}

/** What to tell the model of a confined session about a command that would have run unasked as two. */
export function splitAdvice(effects: Effects): string | null {
  const outside = crossing(effects);
  if (!outside || gravestOf(effects, ["leaves_sandbox", "planted_path"])) return null;
  const inside = gravest(effects, belongsInside);
  const other = gravest(effects, (effect, part) => belongsInside(effect) && part.text !== outside.part.text);
  const name = quoted(outside.part.text);
  if (other) {
    return `${name} needs the outside, so the whole command asked. Next time, split it off into a call of its own: the rest then runs confined, unasked.`;
  }
  if (!inside || outside.effect.kind !== "remote_access") return null;
  return `${name} needs the outside and may run the workspace's code, so it asked. Next time, split it into two calls, as \`git pull\` into \`git fetch\` and \`git merge\`, with only plain words in the one that needs the outside.`;
}
