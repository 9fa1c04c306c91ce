// The walls of one confined command, as a list of mounts.
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { gitSettingPaths, isSecretPath, isWithin } from "../../policy";
import { OWN_CODE } from "../installation";
import { nameFor } from "../private-files";
import { type Mount, SYSTEM_FOLDERS, systemMounts } from "./bubblewrap";
import { fixturesIn } from "./fixtures";
import { gitSettings } from "./git-settings";
import { type MountedFolders, isInAny, outermost } from "./mounted-folders";
import { cacheFolder, makeFolder, realPathOf, type WallsContext, tempFolderIn } from "./context";
import { StandIns } from "./stand-ins";
import { toolchainsOf } from "./toolchains";

const SYSTEM = [
  ...SYSTEM_FOLDERS,
  "/etc",
  "/opt",
  "/nix",
  "/snap",
  "/home/linuxbrew",
  "/sys/devices/system/cpu",
];
/** Root owns these, and so can read them with no privilege. */
const ROOTS_SECRETS =
  "shadow shadow- gshadow gshadow- ssh ssl/private letsencrypt kubernetes wireguard krb5.keytab"
    .split(" ")
    .map((name) => `/etc/${name}`);
const SYSTEM_SETTINGS = ["/etc/gitconfig", "/etc/npmrc", "/etc/pip.conf", "/etc/environment"];
const TOOLCHAIN_SETTINGS = /^(config(\.toml)?|pip\.conf|\.?condarc|\.?bunfig\.toml)$/;

export interface Plan {
  mounts: Mount[];
  /** The folders that must keep their names, as they lead to a hidden or protected path. */
  pinned: string[];
  writable: string[];
  temp: string;
  cache: string;
  gitSettings: string;
}

export function planWalls(context: WallsContext, mounted: MountedFolders): Plan {
  const { files, env, sessionFolder } = context;
  const { home, agentFolders } = files;
  const { writable, readable, survey } = mounted;
  const standIns = new StandIns(sessionFolder);
  const temp = tempFolderIn(sessionFolder);
  const cache = makeFolder(cacheFolder("workspaces", nameFor(files.workspace)));
  const fixtures = new Set(fixturesIn(survey, files));
  const secrets = survey.hidden.filter((path) => !fixtures.has(path));
  const settings = gitSettings(context, mounted, secrets, standIns);

  const gitPaths = gitSettingPaths(files);
  const given = [...SYSTEM, ...writable, ...readable];
  const toolchains = toolchainsOf(env, home, given, writable);
  const helpers = [...(context.shellFiles ?? []), ...realPaths(gitPaths).filter(holdsHooks)].filter(
    (path) => !isInAny(path, [...given, ...toolchains]) && !isWithin(home, path) && existsSync(path),
  );
  const shown = [...given, ...toolchains, ...helpers];
  const isShown = (path: string) => isInAny(path, shown);

  const kept = [...survey.protected, ...OWN_CODE, ...(agentFolders?.read ?? [])];
  const readOnly = realPaths(kept).filter((path) => isInAny(path, writable));
  const besideTools = toolchains.flatMap(entriesOf);
  const hidden = outermost(
    realPaths([
      ...secrets,
      ...files.privateFolders,
      cacheFolder(),
      ...(process.getuid?.() === 0 ? ROOTS_SECRETS : []),
      ...besideTools.filter(
        (path) => isSecretPath(path, false) && !statSync(path, { throwIfNoEntry: false })?.isDirectory(),
      ),
      ...hostSockets().filter(isShown),
    ]).filter(isShown),
  );
  const withCredentials = realPaths([
    ...survey.gitFolders.flatMap((folder) => [`${folder}/config`, `${folder}/config.worktree`]),
    ...gitPaths,
    ...SYSTEM_SETTINGS,
    ...besideTools.filter((path) => TOOLCHAIN_SETTINGS.test(basename(path))),
    ...toolchains.map((folder) => `${folder}/etc/npmrc`),
  ]).filter(isShown);

  const read = (path: string, source?: string): Mount => ({ kind: "read", path, source });
  const write = (path: string, source?: string): Mount => ({ kind: "write", path, source });
  const isOpen = (path: string) => !isInAny(path, hidden);
  const mounts: Mount[] = [
    ...systemMounts(SYSTEM),
    write("/tmp", temp),
    { kind: "scratch", path: home },
    write(join(home, ".cache"), cache),
    read(join(home, ".gitconfig"), settings),
    ...[...toolchains, ...helpers, ...readable, standIns.folder].map((path) => read(path)),
    ...[...writable, temp, ...(agentFolders?.write.filter(existsSync) ?? [])].map((path) => write(path)),
    ...readOnly.filter(isOpen).map((path) => read(path)),
    ...survey.reopened.filter((path) => isInAny(path, writable) && isOpen(path)).map((path) => write(path)),
    ...withCredentials.filter(isOpen).flatMap((path) => {
      const source = standIns.lessCredentials(files.readText(path));
      return source ? [read(path, source)] : [];
    }),
    ...hidden.map((path): Mount => {
      const stats = statSync(path);
      return stats.isDirectory() ? { kind: "empty", path } : read(path, standIns.blank(stats));
    }),
  ];
  return {
    mounts: [...footings("/tmp", temp, mounts), ...footings(join(home, ".cache"), cache, mounts), ...mounts],
    pinned: foldersAbove([...readOnly, ...hidden], writable),
    ...{ writable, temp, cache, gitSettings: settings },
  };
}

/**
 * A mount point inside a folder that commands write could be swapped for a link, which bubblewrap would follow.
 * So the first step to each is a mount itself, and is made here.
 */
function footings(path: string, source: string, mounts: Mount[]): Mount[] {
  const inside = mounts.filter((mount) => mount.path !== path && isWithin(mount.path, path));
  return [...new Set(inside.map((mount) => relative(path, mount.path).split("/")[0] ?? ""))].flatMap(
    (name): Mount[] => {
      const point = join(source, name);
      if (!lstatSync(point, { throwIfNoEntry: false })?.isDirectory()) {
        rmSync(point, { force: true });
        mkdirSync(point, { recursive: true });
      }
      return inside.some((mount) => mount.path === join(path, name))
        ? []
        : [{ kind: "scratch", path: join(path, name) }];
    },
  );
}

function foldersAbove(paths: string[], roots: string[]): string[] {
  const folders = new Set<string>();
  for (const path of paths) {
    for (
      let folder = dirname(path);
      isInAny(folder, roots) && !roots.includes(folder);
      folder = dirname(folder)
    ) {
      folders.add(folder);
    }
  }
  return [...folders];
}

/** A socket in a file system is reached by its path, whatever the network. */
function hostSockets(): string[] {
  if (!existsSync("/proc/net/unix")) return [];
  return [...new Set(readFileSync("/proc/net/unix", "utf8").match(/(?<= )\/.*/g))];
}

function holdsHooks(path: string): boolean {
  return entriesOf(path).some((entry) => /^(pre|post|prepare|commit)-/.test(basename(entry)));
}

function entriesOf(path: string): string[] {
  return statSync(path).isDirectory() ? readdirSync(path).map((name) => join(path, name)) : [];
}

function realPaths(paths: string[]): string[] {
  return [...new Set(paths.filter(existsSync).flatMap((path) => realPathOf(path) ?? []))];
}
