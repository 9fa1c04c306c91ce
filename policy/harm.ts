import { byGravity, type Effect, type EffectKind, type Effects, type Finding, type Part } from "./effects";

/** What is known to do harm, the worst first. Any of it matters more than what is merely not understood. */
const HARMS: EffectKind[][] = [
  ["secret_read", "secret_write", "credentials"],
  ["forced_push", "deleting_push", "default_branch_push"],
  [
    "protected_write",
    "outside_write",
    "discards_work",
    "recursive_delete",
    "repository_admin",
    "writing_option",
  ],
  ["network", "git_address", "pull_request_verdict", "unclear_push", "push"],
];

const RANKS = new Map(HARMS.flatMap((kinds, rank) => kinds.map((kind) => [kind, rank])));

function harmOf({ kind, subject }: Effect): number {
  const deletes = kind === "file_removal" || (kind === "file_change" && /^rm(dir)?$/.test(subject));
  return RANKS.get(deletes ? "discards_work" : kind) ?? HARMS.length;
}

/** Each part that has an effect which passes the test, with the gravest such effect. The most harmful comes first. */
export function partsByHarm({ parts }: Effects, test: (effect: Effect, part: Part) => boolean): Finding[] {
  return parts
    .flatMap((part) => {
      const found = part.effects.filter((effect) => test(effect, part)).sort(byGravity);
      return found[0] ? { part, effect: found[0], harm: Math.min(...found.map(harmOf)) } : [];
    })
    .sort((left, right) => left.harm - right.harm || byGravity(left.effect, right.effect))
    .map(({ part, effect }) => ({ part, effect }));
}
