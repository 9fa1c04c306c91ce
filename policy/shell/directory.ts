import { posix } from "node:path";
import { homeOf, type Inspector } from "../inspector";

/** A folder that the shell may be in. Null stands for one that cannot be told. */
export interface Location {
  /** As the shell spells it, symlinks and all: `cd ..` strips a segment from this. */
  logical: string | null;
  real: string | null;
  /** Where `cd -` goes. */
  previous: string | null;
}

/** Where the shell may be once a command has succeeded, and once it has failed. */
export interface Outcome {
  succeeded: Location[];
  failed: Location[];
}

export const NOWHERE: Location = { logical: null, real: null, previous: null };
const MAX_LOCATIONS = 8;

export function unmoved(locations: Location[]): Outcome {
  return { succeeded: locations, failed: locations };
}

export function union(left: Location[], right: Location[]): Location[] {
  if (left === right) return left;
  const added = right.filter(
    (one) => !left.some((other) => one.logical === other.logical && one.previous === other.previous),
  );
  if (added.length === 0) return left;
  return left.length + added.length > MAX_LOCATIONS ? [NOWHERE] : [...left, ...added];
}

export function either({ succeeded, failed }: Outcome): Location[] {
  return union(succeeded, failed);
}

export function merge(left: Outcome, right: Outcome): Outcome {
  return { succeeded: union(left.succeeded, right.succeeded), failed: union(left.failed, right.failed) };
}

/** Follows `cd`. Unless it is sure to succeed, what comes after a `;` may still run in the old folder. */
export function changeDirectory(args: string[], from: Location, inspector: Inspector): Outcome {
  const physical = args[0] === "-P";
  const operands = args.slice(physical || args[0] === "-L" || args[0] === "--" ? 1 : 0);
  const [operand = homeOf(inspector.disk)] = operands;
  const target = operand === "-" ? from.previous : operand;
  if (target === null || operands.length > 1 || /^-./.test(operand)) {
    inspector.note("unknown_word", args.join(" "));
    return { succeeded: [NOWHERE], failed: [from] };
  }
  const real = inspector.locate(target);
  if (real === null) {
    inspector.read(target);
    return { succeeded: [NOWHERE], failed: [from] };
  }
  // Bash folds `..` before it looks at symlinks, and falls back on the kernel's reading if that fails.
  const folded = posix.resolve(from.logical ?? "/", target);
  const foldedReal = physical ? real : inspector.locate(folded);
  const byKernel = { logical: real, real, previous: from.logical };
  const byShell = { logical: folded, real: foldedReal, previous: from.logical };
  const succeeded = physical ? [byKernel] : foldedReal === real ? [byShell] : [byShell, byKernel];
  for (const { logical } of succeeded) inspector.read(logical);
  // Asked of the path as written, since `cd missing/../src` fails though it folds to a folder that exists.
  const written = target.startsWith("/") ? target : `${inspector.cwd}/${target}`;
  const isSure = inspector.disk?.mayHaveLostFiles === false && inspector.disk.files.canEnter(written);
  return { succeeded, failed: isSure ? [] : [from] };
}
