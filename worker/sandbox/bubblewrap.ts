import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Logger } from "pino";
import { messageOf } from "../../client/http";
import { bubblewrapOptions, type Mount, SYSTEM_FOLDERS, systemMounts } from "../../client/walls/bubblewrap";
import { agentEnvironment } from "./environment";
import { outputOf, runProcess, type Command, type Run, type RunOptions } from "./process";

export const SANDBOX_HOME = "/home/agent";
export const SANDBOX_FIX =
  "Run the worker on Linux with bubblewrap installed (apt install bubblewrap) and user namespaces allowed.";
const CONTAINER_FIX =
  "In Docker, give it the security options seccomp=unconfined, apparmor=unconfined and systempaths=unconfined.";

const NODE_PREFIX = "/opt/node";
const PATH = `${NODE_PREFIX}/bin:/usr/local/bin:/usr/bin:/bin`;
const SYSTEM_PATHS = [...SYSTEM_FOLDERS, "/etc/alternatives", "/etc/ld.so.cache"];
const HOSTNAME = "sandbox";
const FIRST_FREE_DESCRIPTOR = 3;

/** Programs look up `localhost` and their own user in these. The host's would tell of its people and neighbours. */
const SYSTEM_FILES = {
  "/etc/hosts": `127.0.0.1 localhost ${HOSTNAME}\n::1 localhost\n`,
  "/etc/passwd": `agent:x:${process.getuid?.()}:${process.getgid?.()}::${SANDBOX_HOME}:/bin/sh\n`,
  "/etc/group": `agent:x:${process.getgid?.()}:\n`,
};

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
    outputOf(await bubblewrap([], "/", ["true"]));
    return undefined;
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === "ENOENT";
    if (isMissing) return `bubblewrap is not installed. ${SANDBOX_FIX}`;
    return `bubblewrap does not start (${messageOf(error)}). ${SANDBOX_FIX} ${CONTAINER_FIX}`;
  }
}

/** Runs programs that see the workspace, read-only system folders, and no network. */
export function runInSandbox(workspace: string, privateFolders: string[]): Run {
  const mounts: Mount[] = [...privateFolders.flatMap(hideIfInSystem), { kind: "write", path: workspace }];
  return (command, options) => bubblewrap(mounts, workspace, command, options);
}

function bubblewrap(mounts: Mount[], cwd: string, command: Command, options?: RunOptions) {
  const environment = Object.entries(agentEnvironment(PATH, SANDBOX_HOME));
  const args = [
    ...bubblewrapOptions([
      ...systemMounts(SYSTEM_PATHS),
      ...Object.keys(SYSTEM_FILES).map((path, index): Mount => ({
        kind: "text",
        path,
        descriptor: FIRST_FREE_DESCRIPTOR + index,
      })),
      ...nodeMounts(),
      { kind: "scratch", path: "/tmp" },
      { kind: "scratch", path: SANDBOX_HOME },
      ...mounts,
    ]),
    ...["--hostname", HOSTNAME, "--chdir", cwd],
    ...["--clearenv", ...environment.flatMap((variable) => ["--setenv", ...variable])],
  ];
  // The sandbox can read bubblewrap's own environment, under /proc.
  const env = { PATH: process.env.PATH };
  return runProcess(["bwrap", ...args, "--", ...command], {
    ...options,
    env,
    moreInput: Object.values(SYSTEM_FILES),
  });
}

/** The worker's Node and npm, without the folder around them, which may be someone's home. */
function nodeMounts(): Mount[] {
  const npm = "lib/node_modules/npm";
  const source = join(process.execPath, "../..", npm);
  const link = (name: string): Mount => ({
    kind: "link",
    path: `${NODE_PREFIX}/bin/${name}`,
    target: `../${npm}/bin/${name}-cli.js`,
  });
  return [
    { kind: "read", path: `${NODE_PREFIX}/bin/node`, source: process.execPath },
    ...(existsSync(source) ? [{ kind: "read", path: `${NODE_PREFIX}/${npm}`, source } as const] : []),
    ...["npm", "npx"].map(link),
  ];
}

/** Covers a private folder that the system mounts would show, such as one under /usr/local. */
function hideIfInSystem(folder: string): Mount[] {
  if (!existsSync(folder)) return [];
  const real = realpathSync(folder);
  return SYSTEM_PATHS.some((path) => real.startsWith(`${path}/`)) ? [{ kind: "scratch", path: real }] : [];
}
