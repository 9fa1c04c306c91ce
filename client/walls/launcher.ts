// The shell script that runs its arguments inside one command's walls. No Node starts on the way.
import { join } from "node:path";
import { isWithin } from "../../policy";
import { PORT_RELAY } from "../installation";
import { shellWord, shellWords } from "../shell-words";
import { bubblewrapOptions, depthOf } from "./bubblewrap";
import { inheritedNames, OFFLINE } from "./environment";
import type { MountedFolders } from "./mounted-folders";
import { type Plan, planWalls } from "./plan";
import { findProgram } from "./programs";
import { seatbeltSettings } from "./seatbelt";
import type { WallsContext } from "./context";
import { StandIns } from "./stand-ins";

const RELAY_INSIDE = "/run/countersign/relay.js";
const SOCKETS_INSIDE = "/run/countersign/ports";

interface Launch {
  /** Shell text, which the command's words follow. */
  command: string;
  variables: Record<string, string>;
}

/** The command finds `mark` in COUNTERSIGN_CONFINED. It throws where the walls cannot be put up. */
export function launcherScript(context: WallsContext, mounted: MountedFolders, mark: string): string {
  const plan = planWalls(context, mounted);
  const { command, variables } =
    process.platform === "darwin" ? bySeatbelt(context, plan) : byBubblewrap(context, plan);
  const inherited = inheritedNames(context.env, context.openings.variables).map(
    (name) => `\${${name}+"${name}=$${name}"}`,
  );
  const set = Object.entries({ ...OFFLINE, ...variables, COUNTERSIGN_CONFINED: mark }).map((pair) =>
    pair.join("="),
  );
  return `exec /usr/bin/env -i ${inherited.join(" ")} ${shellWords(set)} ${command} "$@"\n`;
}

function byBubblewrap({ env, openings: { hostPorts }, sessionFolder }: WallsContext, plan: Plan): Launch {
  const bwrap = findProgram("bwrap", env, plan.writable);
  if (!bwrap)
    throw new Error("bubblewrap is not installed. It needs Linux, and comes with `apt install bubblewrap`.");
  const hasPorts = hostPorts.length > 0;
  const relay = (script: string, side: string, sockets: string) =>
    hasPorts ? `${shellWords([process.execPath, script, side])} ${sockets} ${hostPorts.join(",")}` : "";
  const mounts = hasPorts
    ? [...plan.mounts, { kind: "read", path: RELAY_INSIDE, source: PORT_RELAY } as const]
    : plan.mounts;
  const options = [
    // In a namespace of its own making, a command could shed the mounts that hold its files' names.
    ...["--unshare-user", "--disable-userns"],
    ...pins(plan),
    ...bubblewrapOptions(mounts),
  ];
  // The shell's process id gives each command sockets of its own.
  const sockets = `${shellWord(join(sessionFolder, "ports"))}-$$`;
  const command = [
    relay(PORT_RELAY, "outside", sockets),
    shellWord(bwrap),
    hasPorts ? `--ro-bind ${sockets} ${SOCKETS_INSIDE}` : "",
    shellWords(options),
    '--chdir "$PWD" --',
    relay(RELAY_INSIDE, "inside", SOCKETS_INSIDE),
  ];
  return { command: command.filter(Boolean).join(" "), variables: { TMPDIR: "/tmp" } };
}

/**
 * A folder cannot be renamed while it is a mount point, even in a view that later mounts cover. These go first, so
 * the workspace is still one file system to the command, and its files can be renamed from folder to folder.
 */
function pins({ pinned, writable }: Plan): string[] {
  const roots = writable.filter((root) => pinned.some((folder) => isWithin(folder, root)));
  const deepestFirst = pinned.toSorted((left, right) => depthOf(right) - depthOf(left));
  return [
    ...roots.flatMap((root) => ["--bind", root, root]),
    ...deepestFirst.flatMap((folder) => ["--tmpfs", folder]),
  ];
}

function bySeatbelt(context: WallsContext, plan: Plan): Launch {
  const srt = findProgram("srt", context.env, plan.writable);
  if (!srt) throw new Error("On macOS the walls need `npm install --global @anthropic-ai/sandbox-runtime`.");
  const settings = new StandIns(context.sessionFolder).withText(
    JSON.stringify(seatbeltSettings(context, plan)),
  );
  const { temp, cache, gitSettings } = plan;
  // Seatbelt moves nothing, so each tool is told where its folder is.
  const variables = {
    CLAUDE_CODE_TMPDIR: temp,
    TMPDIR: temp,
    XDG_CACHE_HOME: cache,
    npm_config_cache: join(cache, "npm"),
  };
  return {
    command: shellWords([srt, "--settings", settings, "--"]),
    variables: { ...variables, GIT_CONFIG_GLOBAL: gitSettings },
  };
}
