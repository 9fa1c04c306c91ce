import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Logger } from "pino";
import { messageOf } from "../../client/http";
import { agentEnvironment } from "./environment";
import { outputOf, runProcess, type Command, type Run, type RunOptions } from "./process";

export const SANDBOX_HOME = "/home/agent";
export const SANDBOX_FIX =
  "Run the worker on Linux with bubblewrap installed (apt install bubblewrap) and user namespaces allowed.";
const CONTAINER_FIX =
  "In Docker, give it the security options seccomp=unconfined, apparmor=unconfined and systempaths=unconfined.";

const NODE_PREFIX = "/opt/node";
const PATH = `${NODE_PREFIX}/bin:/usr/local/bin:/usr/bin:/bin`;
const SYSTEM_PATHS = [
  "/usr",
  "/bin",
  "/sbin",
  "/lib",
  "/lib32",
  "/lib64",
  "/etc/alternatives",
  "/etc/ld.so.cache",
];

/** Tries the sandbox, since an installed bubblewrap may still be barred from making namespaces. */
export async function findSandbox(log: Logger): Promise<boolean> {
  const cause = await whyNoSandbox();
  if (cause) {
    log.warn(
      `No sandbox: ${cause} Only an owner's sessions on a loopback server can run commands, and they are not isolated.`,
    );
  }
  return !cause;
}

async function whyNoSandbox(): Promise<string | undefined> {
  if (process.env.COUNTERSIGN_SANDBOX?.trim().toLowerCase() === "off") return "COUNTERSIGN_SANDBOX is off.";
  try {
    outputOf(await bubblewrap([], ["true"]));
    return undefined;
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === "ENOENT";
    if (isMissing) return `bubblewrap is not installed. ${SANDBOX_FIX}`;
    return `bubblewrap does not start (${messageOf(error)}). ${SANDBOX_FIX} ${CONTAINER_FIX}`;
  }
}

/** Runs programs that see the workspace, read-only system folders, and no network. */
export function runInSandbox(workspace: string, privateFolders: string[]): Run {
  const mounts = [
    ...privateFolders.flatMap(hideIfInSystem),
    ...["--bind", workspace, workspace],
    ...["--chdir", workspace],
  ];
  return (command, options) => bubblewrap(mounts, command, options);
}

function bubblewrap(mounts: string[], command: Command, options?: RunOptions) {
  const environment = Object.entries(agentEnvironment(PATH, SANDBOX_HOME));
  const args = [
    ...["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL", "--hostname", "sandbox"],
    ...["--clearenv", ...environment.flatMap((variable) => ["--setenv", ...variable])],
    ...SYSTEM_PATHS.flatMap((path) => ["--ro-bind-try", path, path]),
    ...nodeMounts(),
    // The kernel lets uid 0 write under /proc/sys with no capability, and a worker may run as root.
    ...["--proc", "/proc", "--remount-ro", "/proc"],
    ...["--dev", "/dev", "--tmpfs", "/tmp", "--tmpfs", SANDBOX_HOME],
    ...mounts,
    ...["--remount-ro", "/"],
  ];
  // The sandbox can read bubblewrap's own environment, under /proc.
  return runProcess(["bwrap", ...args, "--", ...command], { ...options, env: { PATH: process.env.PATH } });
}

/** The worker's Node and npm, without the folder around them, which may be someone's home. */
function nodeMounts(): string[] {
  const npm = "lib/node_modules/npm";
  return [
    ...["--ro-bind", process.execPath, `${NODE_PREFIX}/bin/node`],
    ...["--ro-bind-try", join(process.execPath, "../..", npm), `${NODE_PREFIX}/${npm}`],
    ...["npm", "npx"].flatMap((name) => [
      "--symlink",
      `../${npm}/bin/${name}-cli.js`,
      `${NODE_PREFIX}/bin/${name}`,
    ]),
  ];
}

/** Covers a private folder that the system mounts would show, such as one under /usr/local. */
function hideIfInSystem(folder: string): string[] {
  if (!existsSync(folder)) return [];
  const real = realpathSync(folder);
  return SYSTEM_PATHS.some((path) => real.startsWith(`${path}/`)) ? ["--tmpfs", real] : [];
}
