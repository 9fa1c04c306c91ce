// The hook's part in a confined session: the walls of each command, and the protected paths that one has made.
import { mkdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Files } from "../../policy";
import {
  configFolder,
  nameFor,
  readIfPresent,
  removeFolder,
  removeLeftovers,
  writePrivate,
} from "../private-files";
import { indexesFolder } from "../walls/folder-index";
import {
  type MountedFolders,
  mountedFoldersOf,
  isThere,
  madeSince,
  protectedPathsOf,
  setAside,
} from "../walls/mounted-folders";
import { launcherScript } from "../walls/launcher";
import { cacheFolder, type Openings, tempFolderIn } from "../walls/context";
import type { AgentShell, Launcher } from "./adapter";
import type { Context } from "./context";
import { mayStillRunIn } from "./launchers";

/** A workspace's protected paths as they were before its confined commands. It outlasts a session. */
interface Baseline {
  openings: Openings;
  paths: Record<string, string>;
}

/** A survey serves for as long as a prompt answer takes. After any wait, the folders are surveyed again. */
const FRESH_SECONDS = 0.05;

const isSame = (left: Openings, right: Openings) => JSON.stringify(left) === JSON.stringify(right);
const sessionFolder = ({ files }: Context) => cacheFolder("sessions", files.name.slice(0, 16));

export function tempFolderOf(context: Context): string {
  return tempFolderIn(sessionFolder(context));
}

export function removeSessionFolder(context: Context): void {
  removeFolder(sessionFolder(context));
  for (const folder of [dirname(sessionFolder(context)), indexesFolder()]) removeLeftovers(folder);
}

export class Confinement {
  private readonly baselineFile: string;
  private surveyed?: { openings: Openings; mounted: MountedFolders; at: number };

  constructor(
    private readonly context: Context,
    private readonly files: Files,
  ) {
    this.baselineFile = join(configFolder(), "baselines", nameFor(files.workspace));
  }

  /** Does the slow part of `wallsFor` before the gate has said which openings there are. */
  surveyAhead(): void {
    try {
      this.mounted(this.context.files.openings());
    } catch {
      // `wallsFor` meets the same fault, and reports it.
    }
  }

  /** The text of a launcher for one command. */
  wallsFor(launcher: Launcher, shell: AgentShell, openings: Openings): string {
    const { files } = this;
    const settings = join(files.workspace, shell.settingsFolder);
    if (!isThere(settings)) {
      mkdirSync(settings, { recursive: true });
      this.surveyed = undefined;
      this.accept([settings]);
    }
    if (!isSame(openings, this.context.files.openings())) this.context.files.saveOpenings(openings);
    const mounted = this.mounted(openings);
    const before = this.baseline();
    // New openings bring protected paths of their own. What was made under the old ones has just been asked about.
    if (!before || !isSame(before.openings, openings))
      this.save({ openings, paths: protectedPathsOf(mounted) });
    const context = {
      files,
      sessionFolder: sessionFolder(this.context),
      env: process.env,
      openings: { ...openings, variables: [...openings.variables, ...(shell.variables ?? [])] },
      shellFiles: shell.files?.(),
    };
    return launcherScript(context, mounted, launcher.name);
  }

  /** The protected paths that are new or replaced since a confined command began, and that nobody has accepted. */
  madePaths(): string[] {
    const baseline = this.baseline();
    if (!baseline) return [];
    const mounted = this.mounted(baseline.openings);
    const made = madeSince(baseline.paths, mounted).filter((path) => !setAsideIfPlanted(path, mounted));
    if (made.length === 0 && !mayStillRunIn(this.files.workspace)) rmSync(this.baselineFile, { force: true });
    return made;
  }

  accept(paths: string[]): void {
    const baseline = paths.length > 0 && this.baseline();
    if (!baseline) return;
    const now = Object.entries(protectedPathsOf(mountedFoldersOf(this.files, baseline.openings)));
    const accepted = Object.fromEntries(now.filter(([path]) => paths.includes(path)));
    this.save({ ...baseline, paths: { ...baseline.paths, ...accepted } });
  }

  private mounted(openings: Openings): MountedFolders {
    const last = this.surveyed;
    if (last && process.uptime() - last.at < FRESH_SECONDS && isSame(last.openings, openings))
      return last.mounted;
    const mounted = mountedFoldersOf(this.files, openings);
    this.surveyed = { openings, mounted, at: process.uptime() };
    return mounted;
  }

  private baseline(): Baseline | null {
    return JSON.parse(readIfPresent(this.baselineFile) ?? "null") as Baseline | null;
  }

  private save(baseline: Baseline): void {
    writePrivate(this.baselineFile, JSON.stringify(baseline));
  }
}

/**
 * A `commondir` in a checkout's `.git` has no honest use, and gives git other settings and hooks. An editor or the
 * agent itself may run git at any moment, so this cannot wait for a question.
 */
function setAsideIfPlanted(path: string, { survey }: MountedFolders): boolean {
  const isPlanted =
    basename(path) === "commondir" && survey.checkouts.some((top) => join(top, ".git") === dirname(path));
  if (isPlanted) setAside(path);
  return isPlanted;
}
