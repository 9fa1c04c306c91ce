// A command such as `git fetch` runs outside the walls unasked, among files that confined commands can write.
// This finds those that would make it run other code, write somewhere else, or reach another host.
import { existsSync, readdirSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { type Files, gitFolders, worktreesOf } from "../../policy";
import { isInAny } from "./mounted-folders";
import { findProgram } from "./programs";
import { realPathOf } from "./context";
import { Survey } from "./survey";

/** What git and gh start by name. */
const HELPERS = /^(git(-lfs|-(credential|remote)-.+)?|gh|ssh|gpg|less|(ba)?sh)$/;
const GITLINK = /^160000 \w+ \d\t(.+)$/s;

/** `words` are the command's. */
export function plantedPaths(files: Files, env: NodeJS.ProcessEnv, words: string[]): string[] {
  const worktrees = worktreesOf(files);
  const writable = [files.workspace, ...worktrees];
  const repository = gitFolders(files);
  const programs = programsOnPath(files.cwd, env, writable, words);
  // The walls do not show a checkout that holds the home folder, as one of dotfiles does.
  if (!repository || isInAny(files.home, [repository.top])) return programs;

  const tops = [repository.top, ...worktrees];
  const survey = new Survey();
  for (const top of tops) survey.addFolder(top);
  survey.addGitFolder(repository.common);
  const git = findProgram("git", env, writable);
  return [
    ...new Set([
      ...programs,
      ...survey.gitFolders.flatMap((folder) => [...linksIn(folder, folder), ...remotesIn(folder)]),
      ...(git ? tops.flatMap((top) => unseenSubmodules(top, git, env, survey)) : []),
    ]),
  ];
}

/** An active virtual environment puts a folder of the workspace first on `PATH`. */
function programsOnPath(cwd: string, env: NodeJS.ProcessEnv, writable: string[], words: string[]): string[] {
  return (env.PATH ?? "").split(delimiter).flatMap((entry) => {
    const folder = resolve(cwd, entry);
    const real = realPathOf(`${folder}/.`);
    if (!real || !(isInAny(folder, writable) || isInAny(real, writable))) return [];
    return readdirSync(real, { withFileTypes: true })
      .filter((file) => !file.isDirectory() && (HELPERS.test(file.name) || words.includes(file.name)))
      .map(({ name }) => join(folder, name));
  });
}

/** Git writes through a link at `FETCH_HEAD` or in `logs`. It never opens an object that is there already. */
function linksIn(folder: string, gitFolder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    const isOwn = folder === gitFolder;
    // The walls keep the hooks as they are.
    if (isOwn && entry.name === "hooks") return [];
    if (entry.isSymbolicLink()) return [path];
    // These hold git folders of their own.
    if (isOwn && ["modules", "worktrees"].includes(entry.name)) return [];
    const holdsObjects = folder === join(gitFolder, "objects") && /^[\da-f]{2}$/.test(entry.name);
    return entry.isDirectory() && !holdsObjects ? linksIn(path, gitFolder) : [];
  });
}

/** An old form of remote, which gives a name any address with no change to `config`. */
function remotesIn(gitFolder: string): string[] {
  const folders = ["remotes", "branches"].flatMap((name) => realPathOf(`${gitFolder}/${name}/.`) ?? []);
  return folders.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
}

/** Git obeys the settings of each repository that the index names, and the survey skips folders of packages. */
function unseenSubmodules(checkout: string, git: string, env: NodeJS.ProcessEnv, survey: Survey): string[] {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const args = ["-c", "core.fsmonitor=false", "ls-files", "--stage", "-z"];
  const { status, stdout } = spawnSync(git, args, {
    cwd: checkout,
    env,
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  if (status !== 0) return [join(checkout, ".git")];
  return stdout.split("\0").flatMap((line) => {
    const name = GITLINK.exec(line)?.[1];
    if (name === undefined) return [];
    const path = `${checkout}/${name}`;
    // A name that is not UTF-8 cannot be looked up.
    if (!name.includes("\uFFFD") && !existsSync(`${path}/.git`)) return [];
    return survey.checkouts.includes(path) ? unseenSubmodules(path, git, env, survey) : [`${path}/.git`];
  });
}
