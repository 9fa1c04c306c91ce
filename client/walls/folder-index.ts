// Reading a large workspace before every command would take too long. A folder's change time moves whenever an entry
// comes, goes or is renamed, and no program can set it back, so only folders whose time has moved are read again.
import { type Dirent, lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { isProtected, isSecretPath } from "../../policy";
import { MAIN_SCRIPT } from "../installation";
import { configFolder, nameFor, readIfPresent, writePrivate } from "../private-files";

/** Installed packages hold nobody's secrets, and do hold files that look like them, such as `cacert.pem`. */
const PACKAGES = ["node_modules", "site-packages"];
/** File systems keep coarse times, so a folder that changed this lately may change again at the same time. */
const SETTLING_MS = 2_000;

/** The entries of a folder that matter to the walls, by name. */
export interface Listing {
  changedAt: number;
  folders?: string[];
  secrets?: string[];
  protected?: string[];
  /** Whether git would take it for a repository's own folder. */
  isGit?: true;
}

export const indexesFolder = (): string => join(configFolder(), "indexes");

export class FolderIndex {
  private readonly file: string;
  private readonly known: Map<string, Listing>;
  private readonly seen: [string, Listing][] = [];
  private hasChanged = false;

  constructor(private readonly root: string) {
    // Another version of Countersign may know other names.
    const installedAt = lstatSync(MAIN_SCRIPT, { throwIfNoEntry: false })?.ctimeMs;
    this.file = join(indexesFolder(), nameFor(root, installedAt));
    this.known = new Map(JSON.parse(readIfPresent(this.file) ?? "[]") as [string, Listing][]);
  }

  /** `folder` counts from the root, and is empty or starts with a slash. Null for one that cannot be read. */
  list(folder: string): Listing | null {
    const path = this.root + folder;
    try {
      const { ctimeMs } = lstatSync(path);
      let listing = this.known.get(folder);
      if (listing?.changedAt !== ctimeMs) {
        const changedAt = Date.now() - ctimeMs > SETTLING_MS ? ctimeMs : 0;
        listing = listingOf(folder, readdirSync(path, { withFileTypes: true }), changedAt);
        this.hasChanged ||= changedAt !== 0;
      }
      this.seen.push([folder, listing]);
      return listing;
    } catch {
      return null;
    }
  }

  save(): void {
    if (this.hasChanged) writePrivate(this.file, JSON.stringify(this.seen));
  }
}

function listingOf(folder: string, entries: Dirent[], changedAt: number): Listing {
  const listing: Listing = { changedAt };
  const has = (name: string) => entries.some((entry) => entry.name === name);
  if (has("HEAD") && (has("commondir") || (has("objects") && has("refs")))) listing.isGit = true;
  for (const entry of entries) {
    const { name } = entry;
    const [path, isFolder] = [`${folder}/${name}`, entry.isDirectory()];
    if (isFolder && !PACKAGES.includes(name)) (listing.folders ??= []).push(name);
    if (isProtected(path)) (listing.protected ??= []).push(name);
    if (!isFolder && (entry.isSocket() || entry.isFIFO() || isSecretPath(path, false)))
      (listing.secrets ??= []).push(name);
  }
  return listing;
}
