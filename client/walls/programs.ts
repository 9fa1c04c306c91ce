import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { isWithin } from "../../policy/paths/names";

/** The folders of `PATH`, less those in which a confined command could have put a program of its own. */
export function pathFolders(env: NodeJS.ProcessEnv, writable: string[]): string[] {
  const folders = (env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return [...new Set(folders.map((folder) => resolve(folder)))].filter(
    (folder) => !writable.some((root) => isWithin(folder, root)),
  );
}

export function findProgram(name: string, env: NodeJS.ProcessEnv, writable: string[]): string | undefined {
  return pathFolders(env, writable)
    .map((folder) => join(folder, name))
    .find(existsSync);
}
