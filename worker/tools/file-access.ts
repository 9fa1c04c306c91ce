import { existsSync, lstatSync, realpathSync } from "node:fs";
import { basename, dirname } from "node:path";
import { SANDBOX_FIX } from "../sandbox/bubblewrap";
import { outputOf } from "../sandbox/process";
import type { ToolContext } from "./tool";

// Files are reached through small programs, so that a file tool sees only what a command would.

export const MAX_FILE_BYTES = 8 * 1024 * 1024;

/** Makes a path absolute. It leaves `..` to the system, which follows symlinks as the inspection did. */
export function locate(given: string, { workspace }: ToolContext): string {
  const expanded = given.replace(/^~(?=\/|$)/, () => workspace.files().home);
  const path = expanded.startsWith("/") ? expanded : `${workspace.folder}/${expanded}`;
  if (workspace.isolation === "none" && !leadsInto(workspace.folder, path)) {
    throw new Error(
      `Not run: a file outside the workspace needs a sandbox, and this worker has none. ${SANDBOX_FIX}`,
    );
  }
  return path;
}

function leadsInto(folder: string, path: string): boolean {
  if (existsSync(path)) return `${realpathSync.native(path)}/`.startsWith(`${folder}/`);
  const isDangling = lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  return !isDangling && basename(path) !== ".." && leadsInto(folder, dirname(path));
}

/** A whole text file, byte for byte, so that writing it back changes nothing else. */
export async function readText(given: string, context: ToolContext): Promise<string> {
  const { workspace, signal } = context;
  const output = outputOf(
    await workspace.run(["cat", locate(given, context)], { signal, maxBytes: MAX_FILE_BYTES }),
  );
  if (output.isCut) throw new Error(`${given} is over the limit of 8 MiB.`);
  const text = output.text();
  if (!Buffer.from(text).equals(output.bytes())) throw new Error(`${given} is not UTF-8 text.`);
  return text;
}

export async function writeText(given: string, text: string, context: ToolContext): Promise<void> {
  const script = 'mkdir -p "$(dirname "$1")" && cat > "$1"';
  // It takes no signal: an interrupt must not leave a file half written.
  outputOf(await context.workspace.run(["sh", "-c", script, "sh", locate(given, context)], { input: text }));
}
