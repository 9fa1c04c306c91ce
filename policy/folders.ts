// The folders outside the workspace that a team's rules bring into range.
import { placeOf } from "./confinement";
import { type Effect, type EffectKind, type Effects, type Part, TRAITS } from "./effects";
import { MAX_PART_PATHS, MAX_SUBJECT_LENGTH } from "./limits";
import { childOf, isWithin } from "./paths/names";
import type { Rules } from "./types";
import type { TeamFolders } from "./team-rules/types";

/** Changes to paths that are each listed as written. Any other change may fall on whatever its part names. */
const LISTS_ITS_WRITES: EffectKind[] = [
  "write",
  "outside_write",
  "file_change",
  "file_removal",
  "recursive_delete",
  "in_place_edit",
  "package_settings",
];

export interface OutsidePath {
  effect: Effect;
  /** Which list of folders must hold it, where no walls keep a folder from being written. */
  access: keyof TeamFolders;
}

/** The outside paths of a part that a folder can cover: none where their list or their spelling was cut short. */
export function outsidePaths({ effects }: Part): OutsidePath[] {
  const outside = effects.filter(({ kind }) => kind === "outside_read" || kind === "outside_write");
  if (outside.length >= MAX_PART_PATHS) return [];
  const mayWriteAny = effects.some(({ kind }) => !TRAITS[kind].onlyReads && !LISTS_ITS_WRITES.includes(kind));
  return outside
    .filter(({ subject }) => subject.length < MAX_SUBJECT_LENGTH - 2)
    .map((effect) => ({ effect, access: mayWriteAny || effect.kind === "outside_write" ? "write" : "read" }));
}

/** A call's effects, with each path in the team's folders as if it were in the workspace. */
export function withinFolders(effects: Effects, rules: Rules): Effects {
  const { home } = effects;
  const folders = rules.team?.folders;
  if (!folders || home === undefined || rules.sandboxed) return effects;
  const holds = (list: string[], path: string): boolean =>
    list.some((folder) => isWithin(path, folderAt(folder, home)));
  const covering = (isWalled: boolean): Effects =>
    bringIn(
      effects,
      ({ effect, access }) =>
        holds(folders.write, effect.subject) ||
        ((isWalled ? effect.kind === "outside_read" : access === "read") &&
          holds(folders.read, effect.subject)),
    );
  const walled = covering(true);
  return placeOf(walled, rules) === "inside" ? walled : covering(false);
}

/** Where a folder of the rules lies on a machine with this home. */
function folderAt(folder: string, home: string): string {
  const path = folder.startsWith("~/") ? childOf(home, folder.slice(2)) : folder;
  return path.replace(/\/+/g, "/").replace(/(?<=.)\/$/, "");
}

function bringIn(effects: Effects, isCovered: (path: OutsidePath) => boolean): Effects {
  const parts = effects.parts.map((part) => {
    const covered = new Set(
      outsidePaths(part)
        .filter(isCovered)
        .map(({ effect }) => effect),
    );
    const inRange = (effect: Effect): Effect =>
      covered.has(effect) ? { ...effect, kind: effect.kind === "outside_read" ? "read" : "write" } : effect;
    return covered.size > 0 ? { ...part, effects: part.effects.map(inRange) } : part;
  });
  return { ...effects, parts };
}
