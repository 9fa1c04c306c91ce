import type { Disk } from "./disk";
import { readGitConfig, type Setting, settingPath } from "./git-config";
import { startsEntry } from "./git-index";
import { childOf, isWithin, parentOf } from "./names";

const MAX_WORKTREES = 200;

/** A git checkout, as its files tell it. Git itself is never run, since the repository's settings can name programs. */
export class Repository {
  private loadedSettings?: Setting[];

  private constructor(
    private readonly disk: Disk,
    /** The folder that holds `.git`. */
    readonly top: string,
    /** The git folder of this checkout, with its `HEAD` and index. */
    readonly own: string,
    /** The git folder that all of the repository's worktrees share. */
    readonly common: string,
  ) {}

  /** The checkout that holds a real folder. */
  static around(disk: Disk, folder: string): Repository | null {
    const marker = childOf(folder, ".git");
    const kind = disk.kind(marker);
    if (kind === null) return folder === "/" ? null : Repository.around(disk, parentOf(folder));
    if (kind === "directory") return new Repository(disk, folder, marker, marker);
    const own = pointedTo(disk, folder, ".git") ?? disk.resolve(folder, ".git") ?? marker;
    return new Repository(disk, folder, own, pointedTo(disk, own, "commondir") ?? own);
  }

  /** The other linked worktrees. Anyone can write a `.git` file, so each must be named from both ends. */
  worktrees(): string[] {
    const folder = childOf(this.common, "worktrees");
    const entries = this.disk.list(folder).slice(0, MAX_WORKTREES);
    return entries.flatMap(({ name }) => {
      const own = childOf(folder, name);
      const top = parentOf(pointedTo(this.disk, own, "gitdir") ?? "/");
      return top !== this.top && pointedTo(this.disk, top, ".git") === own ? [top] : [];
    });
  }

  static personalSettings({ files }: Disk): Setting[] {
    return readGitConfig(files, [
      childOf(files.home, ".config/git/config"),
      childOf(files.home, ".gitconfig"),
    ]);
  }

  /** The person's settings, then the repository's. */
  get settings(): Setting[] {
    return (this.loadedSettings ??= [
      ...Repository.personalSettings(this.disk),
      ...readGitConfig(this.disk.files, [
        childOf(this.common, "config"),
        childOf(this.own, "config.worktree"),
      ]),
    ]);
  }

  isOwn({ file }: Setting): boolean {
    return isWithin(file, this.common);
  }

  /** `core.hooksPath`, if it is set, with no link followed. */
  get hooksPath(): string | null {
    const path = this.settings.findLast(({ key }) => key === "core.hookspath")?.value;
    return path ? settingPath(path, this.top, this.disk.files) : null;
  }

  /** Where that leads. */
  get hooksFolder(): string | null {
    return this.hooksPath && this.disk.resolve("/", this.hooksPath);
  }

  hasHook(name: string): boolean {
    return this.disk.mayExist(childOf(this.hooksFolder ?? childOf(this.common, "hooks"), name));
  }

  /** The branch that a symbolic ref, such as `HEAD`, points at. */
  branchAt(ref: string): string | undefined {
    if (!/^[\w./-]+$/.test(ref) || ref.includes("..")) return undefined;
    const text = this.disk.files.readText(childOf(ref === "HEAD" ? this.own : this.common, ref));
    return /^ref: refs\/(?:heads|remotes\/[^/]+)\/(.+)/.exec(text ?? "")?.[1];
  }

  /** Whether the index may hold a real path, or anything under it. One that cannot be searched may hold all. */
  mayTrack(path: string): boolean {
    const file = childOf(this.own, "index");
    if (this.disk.kind(file) === null) return false;
    const index = this.disk.files.readBytes?.(file);
    const isSplit = this.disk.list(this.own).some(({ name }) => name.startsWith("sharedindex."));
    // From version 4 on, each name is stored as a change to the one before.
    if (!index || index.length < 12 || index.readUInt32BE(4) > 3 || isSplit) return true;
    this.disk.budget.spend(index.length / 4096);
    const name = path.slice(childOf(this.top, "").length);
    return startsEntry(index, `${name}/`) || startsEntry(index, `${name}\0`);
  }
}

/** Follows one of git's files that hold a path. */
function pointedTo(disk: Disk, folder: string, name: string): string | null {
  const path = disk.files.readText(childOf(folder, name))?.replace(/^gitdir: /, "");
  return path?.trim() ? disk.resolve(folder, path.trim()) : null;
}
