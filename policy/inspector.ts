import { posix } from "node:path";
import type { Effect, EffectKind } from "./effects";
import { MAX_PART_PATHS, MAX_SUBJECT_LENGTH } from "./limits";
import { type Descendant, descend, type Reach } from "./paths/descend";
import type { Disk } from "./paths/disk";
import type { FileKind } from "./paths/files";
import { childOf, isPackageSettings, isProtected, isSecretPath, isWithin } from "./paths/names";
import type { Root } from "./paths/roots";
import { clip } from "./visible";

/** Starts a word whose value is unknown until the command runs. No real word can hold a NUL. */
export const UNKNOWN = "\0";
export const NULL_DEVICE = "/dev/null";

const MAX_OF_A_KIND = 16;
/** Team rules see these paths, so more of them are kept. */
const PATH_KINDS = /^(outside_)?(read|write)$/;

/** Not ordinary files, so a walk could hang or fail in them. */
const SYSTEM_FOLDER = /^\/(proc|sys|dev)(\/|$)/;

export type Access = "read" | "write";

/** Where one part of a call runs. It judges the paths that the part names, and collects its effects. */
export class Inspector {
  /** The folder whose entries are being visited. Its own effect stands for theirs. */
  private walked: string | null = null;

  constructor(
    /** Null when there is no file system to look at. */
    readonly disk: Disk | null,
    /** The real working folder; null when it is unknown. */
    readonly cwd: string | null,
    readonly effects: Effect[] = [],
  ) {}

  /** The same part, working from another folder. */
  in(cwd: string | null): Inspector {
    return new Inspector(this.disk, cwd, this.effects);
  }

  /** The working folder, as a part's record names it. */
  get folder(): string | null {
    return this.cwd === null ? null : this.shown(this.cwd);
  }

  note(kind: EffectKind, about: string): void {
    const subject = clip(about.replaceAll(UNKNOWN, ""), MAX_SUBJECT_LENGTH);
    const most = PATH_KINDS.test(kind) ? MAX_PART_PATHS : MAX_OF_A_KIND;
    let alike = 0;
    for (const effect of this.effects) {
      if (effect.kind === kind && (effect.subject === subject || ++alike === most)) return;
    }
    this.effects.push({ kind, subject });
  }

  /** Where a path really leads, without judging it. */
  locate(path: string): string | null {
    if (!this.disk || path.includes(UNKNOWN) || (this.cwd === null && !path.startsWith("/"))) return null;
    return this.disk.resolve(this.cwd ?? "/", path);
  }

  /** Whether a real path is in the session's temporary folder, which holds nothing of a person's. */
  isTemporary(real: string | null): boolean {
    return real !== null && this.disk?.roots.of(real)?.kind === "temp";
  }

  /** Judges a read, and gives the real path if it may be examined further. */
  read(path: string): string | null {
    // With no file system, a command is taken to start in the workspace.
    if (path === NULL_DEVICE || (!this.disk && path === ".")) return null;
    return this.touch(path, "read");
  }

  /** Judges a write, and gives the real path if it may be examined further. */
  write(path: string, kind: FileKind = "file"): string | null {
    const real = this.touch(path, "write");
    if (real !== null) this.disk?.noteWrite(real, kind);
    return real;
  }

  /** Judges writing a stream to a path, which `/dev/null` discards. */
  output(path: string): void {
    if (path !== NULL_DEVICE) this.write(path);
  }

  /** Judges a read of a file, or of every file that a program would open under a folder. */
  search(path: string, reach: Reach): void {
    this.walk(path, reach, ({ real, kind }) => {
      if (kind === "file" || this.hasStrayed(real)) this.judge(real, "read", kind);
    });
  }

  /** Judges a listing that follows symlinks. It opens no file, so it only has to stay in the workspace. */
  listThroughLinks(path: string, reach: Reach = {}): void {
    this.walk(path, { ...reach, followsLinks: true }, ({ real }) => {
      if (this.hasStrayed(real)) this.note("outside_read", real);
    });
  }

  /** Judges a read of a path, and visits all under it if it is a folder. */
  walk(path: string, reach: Reach, visit: (entry: Descendant) => void): void {
    const root = path === NULL_DEVICE ? null : this.touch(path, "read");
    if (root !== null) this.descend(root, reach, visit);
  }

  descend(root: string, reach: Reach, visit: (entry: Descendant) => void): void {
    const { disk } = this;
    if (!disk?.mayBeFolder(root)) return;
    const isOutside = !disk.roots.of(root);
    if (isOutside && (isWithin(disk.files.home, root) || SYSTEM_FOLDER.test(root)))
      return this.note("outside_search", root);
    this.walked = root;
    const fault = descend(disk, root, reach, (entry) => {
      // A link to an outside folder is not followed further.
      if (entry.kind === "directory" && this.hasStrayed(entry.real)) this.note("outside_search", entry.real);
      visit(entry);
    });
    this.walked = null;
    if (fault) this.note(isOutside ? "outside_search" : fault, this.shown(root));
  }

  private isWalked(real: string): boolean {
    return this.walked !== null && isWithin(real, this.walked);
  }

  /** Whether a symlink has led a walk out of its folder and out of range. */
  private hasStrayed(real: string): boolean {
    return !this.isWalked(real) && !this.disk?.roots.of(real);
  }

  /** Notes whatever is out of range about a real path, and says whether it is in the workspace. */
  judge(real: string, access: Access, kind?: FileKind): boolean {
    if (!this.disk) return false;
    const root = this.disk.roots.of(real);
    const inside = root !== null && (access === "read" || root.isWritable);
    const shown = this.shown(real);
    if (this.isSecret(real, root, kind)) this.note(`secret_${access}`, shown);
    if (!inside && !this.isWalked(real)) this.note(`outside_${access}`, shown);
    if (root?.kind === "temp") this.note("temp_file", root.folder);
    if (access === "write") this.judgeWrittenName(real, root);
    return inside;
  }

  /** Judges a path by its spelling alone. */
  judgeName(spelled: string, access: Access): void {
    const root = this.disk?.roots.of(spelled) ?? null;
    if (isSecretPath(nameIn(root, spelled), false)) this.note(`secret_${access}`, this.shown(spelled));
    if (access === "write") this.judgeWrittenName(spelled, root);
  }

  private touch(path: string, access: Access): string | null {
    const real = this.locate(path);
    if (real === null) {
      this.judgeName(path.replaceAll(UNKNOWN, ""), access);
      if (!path.includes(UNKNOWN)) this.note("unresolved_path", path);
      if (access === "write") this.note("write", path);
      return null;
    }
    // A symlink named `.env` or `.claude` lends its name to what it stands for.
    const spelled = real === childOf(this.cwd ?? "/", path) ? real : posix.resolve(this.cwd ?? "/", path);
    if (spelled !== real) this.judgeSpelling(spelled, real, access);
    // A team's folders may bring an outside path into range, so what lies under it matters too.
    if (!this.judge(real, access)) return this.disk?.files.keepsToWorkspace ? null : real;
    this.note(access, this.shown(real));
    return real;
  }

  private judgeSpelling(spelled: string, real: string, access: Access): void {
    const isFolder = this.disk?.kind(real) === "directory";
    this.judgeName(isFolder ? `${spelled}/` : spelled, access);
  }

  private judgeWrittenName(path: string, root: Root | null): void {
    if (root?.kind === "temp") return;
    const name = nameIn(root, path);
    if (isProtected(name) || this.isHook(path, root) || this.isOwnCode(path))
      this.note("protected_write", this.shown(path));
    if (isPackageSettings(name)) this.note("package_settings", this.shown(path));
  }

  private isOwnCode(path: string): boolean {
    return this.disk?.files.ownCode?.some((own) => isWithin(path.toLowerCase(), own.toLowerCase())) ?? false;
  }

  /** Where hooks lie at the top of the workspace, among all else, only their own names are protected. */
  private isHook(path: string, root: Root | null): boolean {
    const hooks = this.disk?.roots.repository?.hooksFolder;
    if (!hooks || !isWithin(path.toLowerCase(), hooks.toLowerCase())) return false;
    return (
      !root ||
      !isWithin(root.folder, hooks) ||
      /^(pre|post|prepare|commit)-[a-z-]+$/i.test(nameIn(root, path))
    );
  }

  private isSecret(real: string, root: Root | null, kind?: FileKind): boolean {
    if (!this.disk) return false;
    const name = nameIn(root, real);
    if (isSecretPath(name, false) && isSecretPath(name, (kind ?? this.disk.kind(real)) === "directory"))
      return true;
    // A hosted session's workspace lies in the data folder, and is no secret for that.
    return this.disk.files.privateFolders.some(
      (folder) =>
        isWithin(real.toLowerCase(), folder.toLowerCase()) && !(root && root.folder.length > folder.length),
    );
  }

  /** A real path, from the workspace's root if it is inside. */
  shown(real: string): string {
    const workspace = this.disk?.files.workspace;
    return workspace !== undefined && isWithin(real, workspace) ? below(workspace, real) : real;
  }
}

/** As much of a path as counts for its name. */
function nameIn(root: Root | null, path: string): string {
  return root ? below(root.folder, path) : path;
}

function below(folder: string, path: string): string {
  return path.slice(folder === "/" ? 1 : folder.length + 1) || ".";
}

/** What `~` stands for. It is never the workspace, even where the workspace is someone's home. */
export function homeOf(disk: Disk | null): string {
  return disk && !isWithin(disk.files.home, disk.files.workspace) ? disk.files.home : "/~";
}
