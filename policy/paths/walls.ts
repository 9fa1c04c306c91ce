// The file system as a confined session finds it, and what its walls need to know of the workspace.
import { posix } from "node:path";
import { Budget } from "../limits";
import { Disk } from "./disk";
import type { Entry, Files } from "./files";
import { isInclude, settingPath } from "./git-config";
import { isWithin, parentOf } from "./names";
import { Roots, TMP } from "./roots";

/** The disk of a shell command. In a confined session, its `/tmp` is the session's own folder. */
export function shellDisk(files: Files, budget: Budget): Disk {
  const host = new Disk(files, budget);
  const { temp } = files;
  if (temp === undefined) return host;
  const roots = new Roots(host, true);
  const onHost = (path: string): string =>
    !isWithin(path, files.workspace) && roots.isInSessionTmp(path) ? temp + path.slice(TMP.length) : path;
  const kept = (): Entry[] => roots.keptInTmp.map((name) => ({ name, kind: "directory" }));
  const view: Files = {
    ...files,
    // On macOS the host's `/tmp` is a symlink, which the session's folder replaces.
    kind: (path) => (path === TMP ? "directory" : files.kind(onHost(path))),
    canEnter: (folder) => files.canEnter(onHost(folder)),
    readLink: (path) => files.readLink(onHost(path)),
    list: (folder) => [...files.list(onHost(folder)), ...(folder === TMP ? kept() : [])],
    readText: (path) => files.readText(onHost(path)),
    readBytes: (path) => files.readBytes?.(onHost(path)) ?? null,
  };
  return new Disk(view, budget, roots);
}

/** The path that a file tool must be given, since it runs outside the walls, where `/tmp` is the host's. */
export function inSessionTemp(path: string, files: Files): string {
  const folded = posix.normalize(path.trim());
  if (files.temp === undefined || !rootsOf(files).isInSessionTmp(folded)) return path;
  return files.temp + folded.slice(TMP.length);
}

/** The repository's other worktrees, each of which points back to it. */
export function worktreesOf(files: Files): string[] {
  return rootsOf(files).worktrees;
}

/** The git folder of the workspace's checkout, and the one that it shares with other worktrees. */
export function gitFolders(files: Files): { top: string; own: string; common: string } | null {
  const { repository } = rootsOf(files);
  return repository && { top: repository.top, own: repository.own, common: repository.common };
}

/** What git's settings name as more of themselves: the folder of hooks, and the files that the repository's include. */
export function gitSettingPaths(files: Files): string[] {
  const { repository } = rootsOf(files);
  if (!repository) return [];
  const included = repository.settings
    .filter(({ key, file }) => isInclude(key) && isWithin(file, repository.common))
    .map(({ value, file }) => settingPath(value, parentOf(file), files));
  return repository.hooksPath ? [repository.hooksPath, ...included] : included;
}

function rootsOf(files: Files): Roots {
  return new Disk(files, new Budget()).roots;
}
