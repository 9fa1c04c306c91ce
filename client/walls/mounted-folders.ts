// The folders of the person's own that a confined command is given, and what in them it must leave alone.
import { existsSync, lstatSync, renameSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { type Files, gitFolders, gitSettingPaths, isWithin, worktreesOf } from "../../policy";
import { type Openings, realPathOf } from "./context";
import { Survey } from "./survey";

export interface MountedFolders {
  writable: string[];
  readable: string[];
  survey: Survey;
}

export function mountedFoldersOf(files: Files, { readFolders, writeFolders }: Openings): MountedFolders {
  const { workspace } = files;
  const home = realPathOf(files.home) ?? files.home;
  const isBesideHome = (folder: string) => !isWithin(home, folder);
  if (!isBesideHome(workspace) || workspace === "/tmp") {
    throw new Error(
      `${workspace} is too wide a workspace to put walls around. Work in a project's own folder.`,
    );
  }
  const own = [workspace, ...worktreesOf(files)];
  const named = (folders: string[]) =>
    realFolders(
      folders.map((path) => path.replace(/^~(?=\/|$)/, home)),
      own,
    );
  const repository = trustedRepository(files);
  const git = repository && isBesideHome(repository.top) ? repository : null;

  const checkouts = outermost([...own, ...named(writeFolders)].filter(isBesideHome));
  // Git would take the unseen rest of a checkout for deleted, and its history shows that rest anyway.
  const readable = outermost(
    [...named([...readFolders, ...(files.agentFolders?.read ?? [])]), ...(git ? [git.top] : [])].filter(
      isBesideHome,
    ),
  ).filter((folder) => !isInAny(folder, checkouts));
  const survey = new Survey();
  for (const folder of [...checkouts, ...readable]) survey.addFolder(folder);
  if (git) survey.addGitFolder(git.common);
  const writable = outermost([...checkouts, ...(git ? [git.common] : [])]);
  survey.protected.push(...gitSettingPaths(files).filter((path) => isInAny(path, writable) && isThere(path)));
  // Gemini CLI loads this file into its own environment, and its hooks'. A folder of that name is a Python environment.
  survey.protected.push(
    ...[...own, ...checkouts]
      .map((folder) => `${folder}/.env`)
      .filter((path) => isThere(path) && !existsSync(`${path}/.`)),
  );
  return { writable, readable, survey };
}

/** Each protected path in the folders that a command can write, with where it really leads. */
export function protectedPathsOf({ writable, survey }: MountedFolders): Record<string, string> {
  const paths = survey.protected.filter((path) => isInAny(path, writable));
  const leadsTo = (path: string) => realPathOf(path) ?? "nowhere";
  return Object.fromEntries(paths.filter(isThere).map((path) => [path, leadsTo(path)]));
}

export function madeSince(before: Record<string, string>, mounted: MountedFolders): string[] {
  return Object.entries(protectedPathsOf(mounted)).flatMap(([path, target]) =>
    before[path] === target ? [] : [path],
  );
}

/** Takes a protected path out of effect, and loses nothing. Returns its new name. */
export function setAside(path: string): string {
  let aside = `${path}.made-confined`;
  while (isThere(aside)) aside += "~";
  renameSync(path, aside);
  return aside;
}

export function isInAny(path: string, folders: string[]): boolean {
  return folders.some((folder) => isWithin(path, folder));
}

export function isThere(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

export function outermost(folders: string[]): string[] {
  const distinct = [...new Set(folders)];
  return distinct.filter((folder) => !distinct.some((other) => other !== folder && isWithin(folder, other)));
}

/** Leaves out those that a command could have turned into a link. */
function realFolders(paths: string[], writable: string[]): string[] {
  const folders = outermost(paths.map((path) => resolve(path))).filter((path) => !isInAny(path, writable));
  return folders.flatMap((path) => realPathOf(`${path}/.`) ?? []);
}

/** Anyone can write a `.git` file, so the folder that it names counts only if that names the checkout too. */
function trustedRepository(files: Files): { top: string; common: string } | null {
  const git = gitFolders(files);
  if (!git) return null;
  const { top, own, common } = git;
  if (own === join(top, ".git")) return git;
  const namedAsWorktree = files.readText(join(own, "gitdir"))?.trim();
  if (namedAsWorktree)
    return resolve(own, namedAsWorktree) === join(top, ".git") && dirname(dirname(own)) === common
      ? git
      : null;
  const namedAsSubmodule = /^\s*worktree = (.+)$/m.exec(files.readText(join(own, "config")) ?? "")?.[1];
  return namedAsSubmodule && resolve(own, namedAsSubmodule) === top && own === common ? git : null;
}
