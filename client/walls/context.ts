import { mkdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Files } from "../../policy";

/** What a profile and the team's rules open in the walls. */
export interface Openings {
  hostPorts: number[];
  variables: string[];
  readFolders: string[];
  writeFolders: string[];
}

export const NO_OPENINGS: Openings = { hostPorts: [], variables: [], readFolders: [], writeFolders: [] };

/** Where a command is to be confined. */
export interface WallsContext {
  files: Files;
  /** Holds the session's temporary folder, and the files that stand in for hidden ones. */
  sessionFolder: string;
  env: NodeJS.ProcessEnv;
  openings: Openings;
  /** What the agent's own shell needs to read, such as its saved functions. */
  shellFiles?: string[];
}

/** Unlike the config folder this is no secret, so the agent's file tools can reach a temporary folder in it. */
export function cacheFolder(...names: string[]): string {
  return resolve(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "countersign", ...names);
}

/** Returns the folder's real path. */
export function makeFolder(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return realpathSync.native(path);
}

export function tempFolderIn(sessionFolder: string): string {
  return makeFolder(join(sessionFolder, "tmp"));
}

/** Null where nothing is, or a link leads nowhere. */
export function realPathOf(path: string): string | null {
  try {
    return realpathSync.native(path);
  } catch {
    return null;
  }
}
