// Files that a confined command finds in place of the real ones.
import { existsSync, type Stats, truncateSync } from "node:fs";
import { join } from "node:path";
import { holdsCredential } from "../../policy";
import { nameFor, replaceFile } from "../private-files";
import { makeFolder } from "./context";

const NOTE = "# Hidden from confined commands";
const MAX_PADDING = 64 * 1024;

export class StandIns {
  readonly folder: string;

  constructor(sessionFolder: string) {
    this.folder = makeFolder(join(sessionFolder, "stand-ins"));
  }

  withText(text: string): string {
    const path = join(this.folder, nameFor(text));
    if (!existsSync(path)) replaceFile(path, text, 0o644);
    return path;
  }

  /** A comment and blank lines, which settings files can be. Git compares size and mode before content, so both match. */
  blank({ size, mode }: Stats): string {
    const permissions = mode & 0o100 ? 0o755 : 0o644;
    const path = join(this.folder, `blank-${size}-${permissions}`);
    if (!existsSync(path)) {
      replaceFile(path, NOTE.padEnd(Math.min(size, MAX_PADDING), "\n"), permissions);
      truncateSync(path, size);
    }
    return path;
  }

  /** Null for settings that hold no credential. */
  lessCredentials(settings: string | null): string | null {
    const lines = settings?.replace(/\\\r?\n/g, "").split("\n") ?? [];
    if (!lines.some(holdsCredential)) return null;
    const kept = lines.map((line) => (holdsCredential(line) ? line.replace(/:\/\/[^/\s]*@/g, "://") : line));
    return this.withText(kept.filter((line) => !holdsCredential(line)).join("\n"));
  }
}
