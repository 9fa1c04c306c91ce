import { MAX_PATHS } from "../limits";
import type { Disk } from "./disk";
import type { FileKind } from "./files";
import { childOf, isWithin } from "./names";

export interface Descendant {
  name: string;
  /** From the root of the walk. */
  relative: string;
  /** Where it leads; for a symlink that is not followed, where it lies. */
  real: string;
  /** The real folder that holds it. */
  parent: string;
  kind: FileKind;
}

export interface Reach {
  followsLinks?: boolean;
  maxDepth?: number;
  /** Whether the program passes over this entry, and all under it. Such entries are not counted. */
  skips?: (entry: Descendant) => boolean;
}

/** Visits what a program would reach under a real folder. It stops, and says why, when that cannot be told. */
export function descend(
  disk: Disk,
  root: string,
  { followsLinks = false, maxDepth = Infinity, skips }: Reach,
  visit: (entry: Descendant) => void,
): "too_many_paths" | "unresolved_path" | null {
  const queue = [{ parent: root, prefix: "", depth: 1 }];
  const linked = new Set([root]);
  let count = 0;
  for (const { parent, prefix, depth } of queue) {
    if (depth > maxDepth) break;
    if (followsLinks && disk.isRelinked(parent)) return "unresolved_path";
    if (!disk.budget.spend(1)) return "too_many_paths";
    const entries = disk.list(parent);
    if (!disk.budget.spend(entries.length)) return "too_many_paths";
    for (const { name, kind } of entries) {
      const entry: Descendant = { name, relative: prefix + name, real: childOf(parent, name), parent, kind };
      const followed = followsLinks && (kind === "symlink" || disk.isRelinked(entry.real));
      if (followed) {
        const target = disk.resolve(parent, name);
        if (target === null) return "unresolved_path";
        entry.real = target;
        entry.kind = disk.mayBeFolder(target) ? "directory" : "file";
      }
      if (disk.budget.isSpent) return "too_many_paths";
      if (skips?.(entry)) continue;
      if (++count > MAX_PATHS) return "too_many_paths";
      visit(entry);
      if (entry.kind !== "directory" || !(isWithin(entry.real, root) || disk.roots.of(entry.real))) continue;
      if (followed && linked.has(entry.real)) continue;
      if (followed) linked.add(entry.real);
      queue.push({ parent: entry.real, prefix: `${entry.relative}/`, depth: depth + 1 });
    }
  }
  return null;
}
