// A launcher is a script for one command. It lies in the config folder, which no confined command sees.
import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { configFolder, nameFor, removeLeftovers } from "../private-files";
import type { Launcher } from "./adapter";
import type { Context } from "./context";

const PART_LENGTH = 6;

const launchersFolder = () => join(configFolder(), "launchers");
const partFor = (value: string) => nameFor(value).slice(0, PART_LENGTH);
const allNames = () => (existsSync(launchersFolder()) ? readdirSync(launchersFolder()) : []);

/** Its name says whose it is: first the workspace's part, then the session's. */
export function newLauncher({ files }: Context, workspace: string, confines: boolean): Launcher {
  const name = partFor(workspace) + partFor(files.name) + randomBytes(PART_LENGTH).toString("hex");
  return { name, path: join(launchersFolder(), name), confines };
}

export function mayStillRunIn(workspace: string): boolean {
  return allNames().some((name) => name.startsWith(partFor(workspace)));
}

export function removeLaunchers({ files }: Context): void {
  const own = allNames().filter((name) => name.startsWith(partFor(files.name), PART_LENGTH));
  for (const name of own) rmSync(join(launchersFolder(), name), { force: true });
  removeLeftovers(launchersFolder());
}
