// Runs one command inside the walls, with no session: `countersign confine`, and the self-test.
import { spawn, type StdioOptions } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, statSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { isWithin, localFiles } from "../../policy";
import { configFolder, removeFolder, writePrivate } from "../private-files";
import { mountedFoldersOf, isThere, madeSince, protectedPathsOf, setAside } from "./mounted-folders";
import { launcherScript } from "./launcher";
import { cacheFolder, makeFolder, NO_OPENINGS } from "./context";

const USAGE = "Give a command, as in: countersign confine --workspace . -- npm test";

export interface Confined {
  status: number;
  /** What it printed on any stream that was a pipe. */
  output: string;
  /** The protected paths that it made. */
  made: string[];
}

export async function runConfined(
  command: string[],
  workspace: string,
  { stdio = "inherit", env = process.env }: { stdio?: StdioOptions; env?: NodeJS.ProcessEnv } = {},
): Promise<Confined> {
  const files = localFiles({
    workspace,
    privateFolders: [configFolder(), env.COUNTERSIGN_DATA || []].flat(),
  });
  const mounted = mountedFoldersOf(files, NO_OPENINGS);
  const before = protectedPathsOf(mounted);
  const sessionFolder = mkdtempSync(join(makeFolder(cacheFolder("sessions")), "confine-"));
  try {
    const launcher = join(sessionFolder, "launcher");
    writePrivate(
      launcher,
      launcherScript({ files, sessionFolder, env, openings: NO_OPENINGS }, mounted, "1"),
    );
    const cwd = isWithin(process.cwd(), files.workspace) ? process.cwd() : files.workspace;
    const child = spawn("/bin/sh", [launcher, ...command], { cwd, env: { ...env, PWD: cwd }, stdio });
    let output = "";
    for (const stream of [child.stdout, child.stderr])
      stream?.on("data", (chunk: Buffer) => (output += chunk.toString()));
    const stop = (signal: NodeJS.Signals) => child.kill(signal);
    process.on("SIGINT", stop).on("SIGTERM", stop);
    const [code, signal] = (await once(child, "close")) as [number | null, NodeJS.Signals];
    process.off("SIGINT", stop).off("SIGTERM", stop);
    const made = madeSince(before, mountedFoldersOf(files, NO_OPENINGS));
    return { status: code ?? 128 + constants.signals[signal], output, made };
  } finally {
    removeFolder(sessionFolder);
  }
}

export async function runConfine(args: string[]): Promise<void> {
  const options = { workspace: { type: "string", default: "." } } as const;
  const { values, positionals: command } = parseArgs({ args, options, allowPositionals: true });
  if (command.length === 0) throw new Error(USAGE);
  if (!statSync(values.workspace, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`The workspace ${values.workspace} is not a folder.`);
  }
  const { status, made } = await runConfined(command, values.workspace);
  // With no session there is nobody to ask.
  for (const path of made.filter(isThere)) {
    process.stderr.write(
      `countersign: The command made the protected path ${path}. It is now ${setAside(path)}.\n`,
    );
  }
  process.exitCode = status || Number(made.length > 0);
}
