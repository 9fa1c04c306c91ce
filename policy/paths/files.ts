import {
  type Dirent,
  existsSync,
  lstatSync,
  opendirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, resolve } from "node:path";
import { MAX_FOLDER_ENTRIES } from "../limits";

export type FileKind = "file" | "directory" | "symlink";

export interface Entry {
  name: string;
  kind: FileKind;
}

/** The agent's own folders outside the workspace, such as its plans, which are in range too. */
export interface AgentFolders {
  read: string[];
  write: string[];
}

/** A view of the file system where a call would run. Every path is absolute. */
export interface Files {
  /** The workspace, with no symlink in its path. */
  workspace: string;
  /** Where a command starts. */
  cwd: string;
  home: string;
  /** Countersign's own config and data folders, all of which is secret. */
  privateFolders: string[];
  /** The files and folders of the gate's own code, which are protected wherever they lie. */
  ownCode?: string[];
  /** The folder that stands for `/tmp` in a confined session. */
  temp?: string;
  agentFolders?: AgentFolders;
  /** Set for a hosted session, which must learn nothing of what lies in the folders outside its workspace. */
  keepsToWorkspace?: boolean;
  /** What is at a path, without following a last symlink; null when nothing is. */
  kind(path: string): FileKind | null;
  canEnter(folder: string): boolean;
  readLink(path: string): string;
  /** A folder's entries; none when it cannot be listed. It may stop once it has over 30,000. */
  list(folder: string): Entry[];
  /** A small settings file, such as `.gitignore`; null when there is none. */
  readText(path: string): string | null;
  /** A larger file, such as git's index; null when it cannot be read. */
  readBytes?(path: string): Buffer | null;
}

export interface LocalFilesOptions {
  workspace: string;
  cwd?: string;
  home?: string;
  privateFolders?: string[];
  ownCode?: string[];
  temp?: string;
  agentFolders?: AgentFolders;
}

const MAX_NAME_BYTES = 255;
const HUGE_FOLDER_BYTES = 512 * 1024;
const MAX_SETTINGS_BYTES = 256 * 1024;
const MAX_FILE_BYTES = 64 * 1024 * 1024;
/** The errors that would stop the command from reaching the path too. Any other error must not pass for absence. */
const UNREACHABLE = new Set(["ENOENT", "ENOTDIR", "EACCES", "EPERM", "ELOOP"]);

/** This machine's files. Nothing is cached, so one view serves any number of calls. */
export function localFiles(options: LocalFilesOptions): Files {
  const { workspace, cwd, home, privateFolders = [], ownCode, temp, agentFolders } = options;
  const root = realPath(workspace);
  return {
    workspace: root,
    cwd: cwd === undefined ? root : resolve(root, cwd),
    home: realPath(home ?? homedir()),
    privateFolders: privateFolders.map(realPath),
    ownCode: ownCode?.map(realPath),
    temp: temp === undefined ? undefined : realPath(temp),
    agentFolders: agentFolders && {
      read: agentFolders.read.map(realPath),
      write: agentFolders.write.map(realPath),
    },
    kind: (path) =>
      ifReachable(() => {
        const stats = lstatSync(path, { throwIfNoEntry: false });
        return stats ? kindOf(stats) : null;
      }),
    canEnter: (folder) => existsSync(`${folder}/.`),
    readLink: (path) => readlinkSync(path),
    list: (folder) =>
      ifReachable(() => entriesOf(folder))?.map((entry) => ({ name: entry.name, kind: kindOf(entry) })) ?? [],
    readText: (path) => readUpTo(MAX_SETTINGS_BYTES, path)?.toString() ?? null,
    readBytes: (path) => readUpTo(MAX_FILE_BYTES, path),
  };
}

function readUpTo(maxBytes: number, path: string): Buffer | null {
  return ifReachable(() => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= maxBytes ? readFileSync(path) : null;
  });
}

/** Reading a folder whole is four times as fast for a small one, but cannot stop early in a huge one. */
function entriesOf(folder: string): Dirent[] {
  const size = statSync(folder, { throwIfNoEntry: false })?.size;
  if (size === undefined) return [];
  if (size < HUGE_FOLDER_BYTES) return readdirSync(folder, { withFileTypes: true });
  const entries: Dirent[] = [];
  const opened = opendirSync(folder, { bufferSize: 1024 });
  try {
    for (let entry = opened.readSync(); entry; entry = opened.readSync()) {
      if (entries.push(entry) > MAX_FOLDER_ENTRIES) break;
    }
  } finally {
    opened.closeSync();
  }
  return entries;
}

/** A folder that is yet to be made may still lie under a symlink. */
function realPath(path: string): string {
  const whole = resolve(path);
  if (existsSync(path)) return realpathSync.native(path);
  return whole === "/" ? whole : resolve(realPath(dirname(whole)), basename(whole));
}

function kindOf(entry: Stats | Dirent): FileKind {
  if (entry.isSymbolicLink()) return "symlink";
  return entry.isDirectory() ? "directory" : "file";
}

function ifReachable<T>(look: () => T): T | null {
  try {
    return look();
  } catch (error) {
    const { code = "", path = "" } = error as NodeJS.ErrnoException;
    // A name that is too long is no file, but the command could still reach a path that is too long to ask about.
    const isNoName = code === "ENAMETOOLONG" && Buffer.byteLength(basename(path)) > MAX_NAME_BYTES;
    if (UNREACHABLE.has(code) || isNoName) return null;
    throw error;
  }
}
