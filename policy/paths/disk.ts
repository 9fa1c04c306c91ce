import { type Budget, MAX_FOLDER_ENTRIES } from "../limits";
import type { Entry, FileKind, Files } from "./files";
import { baseName, childOf, isWithin, parentOf } from "./names";
import { Roots } from "./roots";

const MAX_SYMLINKS = 40;
const MAX_PATH_LENGTH = 4096;
/** What Node makes of a byte that is not UTF-8. A file with such a name can be listed but not looked up. */
const UNDECODED = "\uFFFD";
/** Looking up one path costs a system call, where a listed entry shares one with its neighbours. */
const LOOKUP_COST = 4;

/** The file system as one call will find it: what is there now, and what its earlier parts would change. */
export class Disk {
  private readonly kinds = new Map<string, FileKind | null>();
  private readonly listings = new Map<string, Entry[]>();
  private readonly listedKinds = new Map<Entry[], Map<string, FileKind>>();
  private readonly created = new Map<string, Map<string, FileKind>>();
  private readonly relinked = new Set<string>();
  readonly roots: Roots;
  /** Set once a part may have removed or renamed something, so that a folder seen now may be gone. */
  mayHaveLostFiles = false;

  constructor(
    readonly files: Files,
    readonly budget: Budget,
    roots?: Roots,
  ) {
    this.roots = roots ?? new Roots(this);
  }

  /** Where a path really leads from a real folder, through every symlink; null when that cannot be told. */
  resolve(from: string, path: string): string | null {
    const { workspace } = this.files;
    const known = isWithin(path, workspace);
    let at = known ? workspace : path.startsWith("/") ? "/" : from;
    const pending = (known ? path.slice(workspace.length) : path).split("/").reverse();
    let links = 0;
    let missing = 0;
    for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
      if (name === "" || name === ".") continue;
      if (name === "..") {
        at = parentOf(at);
        missing = Math.max(0, missing - 1);
        continue;
      }
      const next = childOf(at, name);
      const kind = missing > 0 ? null : this.kind(next);
      if (this.hasRelinks && (this.relinked.has(at) || this.relinked.has(next))) return null;
      if (kind !== "symlink") {
        if (kind === null) missing++;
        at = next;
        continue;
      }
      // What /proc and /dev/fd link to depends on the process that looks.
      if (/^\/(proc|dev)\//.test(next)) return [next, ...pending.reverse()].join("/");
      if (++links > MAX_SYMLINKS) return null;
      const target = this.files.readLink(next);
      if (target.startsWith("/")) at = "/";
      pending.push(...target.split("/").reverse());
    }
    return at;
  }

  /** What is at a real path before the call runs. */
  kind(path: string): FileKind | null {
    let kind = this.kinds.get(path);
    if (kind === undefined) {
      this.budget.spend(LOOKUP_COST);
      kind = path === this.files.workspace ? "directory" : (this.listedKind(path) ?? this.files.kind(path));
      if (kind === null && path.includes(UNDECODED)) throw new Error("a file's name is not valid UTF-8");
      this.kinds.set(path, kind);
    }
    return kind;
  }

  /** Whether a folder is there, or an earlier part would make it. */
  mayBeFolder(path: string): boolean {
    return (
      this.kind(path) === "directory" || this.created.has(path) || this.createdKind(path) === "directory"
    );
  }

  mayExist(path: string): boolean {
    return this.kind(path) !== null || this.createdKind(path) !== undefined;
  }

  /** A real folder's entries, with those that earlier parts would add. */
  list(folder: string): Entry[] {
    let entries = this.listings.get(folder);
    if (!entries) {
      this.budget.spend(LOOKUP_COST);
      if (folder.includes(UNDECODED)) this.kind(folder);
      this.listings.set(folder, (entries = this.files.list(folder)));
      // The listing may be partial, so nothing that rests on it may pass.
      if (entries.length > MAX_FOLDER_ENTRIES) this.budget.spend(Infinity);
    }
    const created = this.created.get(folder);
    if (!created) return entries;
    const present = new Set(entries.map(({ name }) => name));
    const added = [...created].filter(([name]) => !present.has(name));
    return [...entries, ...added.map(([name, kind]) => ({ name, kind }))];
  }

  /** Records a write, so that later globs and searches see the path and its parents. */
  noteWrite(path: string, kind: FileKind): void {
    for (let at = path; at !== "/" && at.length < MAX_PATH_LENGTH; at = parentOf(at)) {
      const parent = parentOf(at);
      const known = this.created.get(parent);
      this.created.set(parent, (known ?? new Map()).set(baseName(at), at === path ? kind : "directory"));
      if (known) return;
    }
  }

  isWritten(path: string): boolean {
    return this.createdKind(path) !== undefined;
  }

  /** Records that a symlink may arrive at or under a path, after which nothing there can be resolved. */
  noteRelinked(path: string): void {
    this.relinked.add(path);
  }

  get hasRelinks(): boolean {
    return this.relinked.size > 0;
  }

  isRelinked(path: string): boolean {
    return this.relinked.has(path);
  }

  /** Spares a system call for each path that a glob found. Absence proves nothing where letter case is ignored. */
  private listedKind(path: string): FileKind | undefined {
    const entries = this.listings.get(parentOf(path));
    if (!entries || path.includes(UNDECODED)) return undefined;
    let kinds = this.listedKinds.get(entries);
    if (!kinds)
      this.listedKinds.set(entries, (kinds = new Map(entries.map(({ name, kind }) => [name, kind]))));
    return kinds.get(baseName(path));
  }

  private createdKind(path: string): FileKind | undefined {
    return this.created.get(parentOf(path))?.get(baseName(path));
  }
}
