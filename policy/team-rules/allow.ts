// How far a team's `allow` rules reach into a built-in call.
import { belongsInside, placeOf } from "../confinement";
import { type Effect, type EffectKind, type Effects, gravestOf, type Part } from "../effects";
import type { Rules } from "../types";
import { kindOf } from "../tools";
import type { RuleMatch } from "./types";

/** What the allowed command itself does. Its paths and variables, and what it would start, are still judged. */
const OF_COMMAND: ReadonlySet<EffectKind> = new Set<EffectKind>([
  "network",
  "needs_outside",
  "unknown_program",
  "unknown_option",
  "package_command",
  "package_script",
  "writing_option",
  "in_place_edit",
  "hidden_search",
  "file_change",
  "file_removal",
  "recursive_delete",
  "forced_add",
  "discards_work",
  "git_address",
  "git_hook",
  "unknown_git_usage",
  "pull_request_verdict",
  "pull_request_change",
  "repository_admin",
  "github_write",
]);

/** A file or web tool does one thing, so its path or address is what a rule allows. */
const OF_TOOL: ReadonlySet<EffectKind> = new Set<EffectKind>([
  "web",
  "outside_read",
  "outside_write",
  "package_settings",
  "temp_file",
]);

/** The `allow` rules that the call has met. None counts in plan mode. */
export function allowingRules({ team, mode }: Rules): RuleMatch[] {
  return mode === "plan" ? [] : (team?.matches.filter(({ then, watch }) => then === "allow" && !watch) ?? []);
}

/** Tells which rule, if any, ends the question that an effect would raise. */
export function allowedBy(
  effects: Effects,
  rules: Rules,
): (effect: Effect, part: Part) => RuleMatch | undefined {
  const allowing = allowingRules(rules);
  if (allowing.length === 0) return () => undefined;
  if (kindOf(effects.tool) !== "shell") return ({ kind }) => (OF_TOOL.has(kind) ? allowing[0] : undefined);

  const leaves = placeOf(effects, rules) === "outside" || gravestOf(effects, ["leaves_sandbox"]) !== null;
  const byPart = new Map<Part | undefined, RuleMatch>();
  for (const rule of allowing.filter(({ unconfined }) => unconfined || !leaves).reverse())
    for (const index of rule.parts ?? []) byPart.set(effects.parts[index], rule);
  const allMayLeave =
    leaves && effects.parts.every((part) => byPart.has(part) || !part.effects.some(belongsInside));
  return ({ kind }, part) => {
    if (kind === "leaves_sandbox") return allMayLeave ? [...byPart.values()][0] : undefined;
    return OF_COMMAND.has(kind) ? byPart.get(part) : undefined;
  };
}

/** The rule that allows a call's pushes, if each of them has one. */
export function allowedPush(effects: Effects, rules: Rules): RuleMatch | undefined {
  if (rules.team?.hasRelease) return undefined;
  const allowing = allowingRules(rules);
  if (kindOf(effects.tool) !== "shell") return allowing[0];
  const ofEach = effects.parts.flatMap(({ effects: own }, index) =>
    own.some(({ kind }) => kind === "push") ? [allowing.find(({ parts }) => parts?.includes(index))] : [],
  );
  return ofEach.includes(undefined) ? undefined : ofEach[0];
}
