import { MAX_PATHS } from "../limits";
import type { Disk } from "./disk";
import type { Entry } from "./files";
import { childOf } from "./names";
import { hasWildcard, nameMatcher, unescape } from "./wildcard";

export interface Match {
  /** As the shell would spell it. */
  word: string;
  /** Where it really leads. */
  real: string;
}

type GlobFault = "too_many_paths" | "unresolved_path";

/** In bash before 5.2, which macOS ships, `.*` matches the parent folder too. */
const PARENT: Entry = { name: "..", kind: "directory" };

/** The paths that a shell pattern matches from a real folder, or why they cannot be told. */
export function expandGlob(disk: Disk, cwd: string, pattern: string): Match[] | GlobFault {
  const segments = pattern.replaceAll("\\/", "/").split("/");
  const expansion = new Expansion(disk);
  let matches: Match[] = [{ word: "", real: pattern.startsWith("/") ? "/" : cwd }];
  for (const [index, segment] of segments.entries()) {
    const last = index === segments.length - 1;
    if (!hasWildcard(segment)) matches = expansion.step(matches, unescape(segment));
    else if (segment === "**" && !last) matches = expansion.descend(matches);
    else matches = expansion.match(matches, segment);
    if (expansion.fault) return expansion.fault;
    if (!last) matches = expansion.folders(matches, index === 0 && segment === "");
  }
  return matches.sort((left, right) => (left.word < right.word ? -1 : 1));
}

class Expansion {
  fault: GlobFault | null = null;
  private seen = 0;

  constructor(private readonly disk: Disk) {}

  step(folders: Match[], name: string): Match[] {
    return folders.flatMap(({ word, real }) => {
      const exists = name === "" || name === "." || name === ".." || this.disk.mayExist(childOf(real, name));
      return exists && this.afford(1) ? [{ word: word + name, real: this.resolve(real, name) }] : [];
    });
  }

  match(folders: Match[], segment: string): Match[] {
    const test = nameMatcher(segment);
    const wantsHidden = /^\\?\./.test(segment);
    const matches: Match[] = [];
    for (const { word, real } of folders) {
      const entries = this.entries(real);
      for (const { name, kind } of wantsHidden ? [PARENT, ...entries] : entries) {
        if ((name.startsWith(".") && !wantsHidden) || !test(name)) continue;
        const target = kind === "symlink" || name === ".." ? this.resolve(real, name) : childOf(real, name);
        matches.push({ word: word + name, real: target });
      }
    }
    return matches;
  }

  /** `**` is one folder in bash and any number in zsh, or with `globstar`. This takes all of them. */
  descend(folders: Match[]): Match[] {
    const found = this.match(folders, "*");
    const isRealFolder = ({ word, real }: Match): boolean =>
      real.endsWith(word.slice(word.lastIndexOf("/") + 1)) && this.disk.mayBeFolder(real);
    const visited = new Set<string>();
    for (const folder of found) {
      if (this.fault) break;
      if (!isRealFolder(folder) || visited.has(folder.real)) continue;
      visited.add(folder.real);
      for (const { name, kind } of this.entries(folder.real)) {
        if (kind !== "directory" || name.startsWith(".")) continue;
        found.push({ word: `${folder.word}/${name}`, real: childOf(folder.real, name) });
      }
    }
    return [...folders.map(({ word, real }) => ({ word: `${word}.`, real })), ...found];
  }

  folders(matches: Match[], isRoot: boolean): Match[] {
    return matches
      .filter(({ real }) => isRoot || this.disk.mayBeFolder(real))
      .map(({ word, real }) => ({ word: `${word}/`, real }));
  }

  private entries(folder: string): Entry[] {
    if (this.disk.isRelinked(folder)) this.fault = "unresolved_path";
    if (!this.afford(0)) return [];
    const entries = this.disk.list(folder);
    this.seen += entries.length;
    return this.afford(entries.length) ? entries : [];
  }

  private afford(units: number): boolean {
    if (!this.disk.budget.spend(units) || this.seen > MAX_PATHS) this.fault = "too_many_paths";
    return this.fault === null;
  }

  /** A loop of symlinks leads nowhere, and is left for the program that is given it. */
  private resolve(folder: string, name: string): string {
    const real = this.disk.resolve(folder, name);
    if (real === null && this.disk.hasRelinks) this.fault = "unresolved_path";
    return real ?? childOf(folder, name);
  }
}
