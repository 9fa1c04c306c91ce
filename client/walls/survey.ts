// Finds what must be hidden or kept from change in the folders that a confined command is given.
import { existsSync, lstatSync, readdirSync } from "node:fs";
import { isSecretPath } from "../../policy";
import { FolderIndex } from "./folder-index";

/** What sets a repository's configuration or hooks, or leads git to another's. */
const GIT_SETTINGS = ["config", "config.worktree", "commondir", "gitdir", "hooks", "info"];
/** Each hidden file costs a mount, so a secret folder with more is covered whole. */
const MAX_FILES_IN_SECRET_FOLDER = 50;

export class Survey {
  /** Secret files, the host's sockets and pipes, and folders to cover whole. */
  readonly hidden: string[] = [];
  /** The outermost protected paths, and the links inside them. */
  readonly protected: string[] = [];
  /** Folders inside protected ones that are not protected themselves. */
  readonly reopened: string[] = [];
  readonly gitFolders: string[] = [];
  /** The folders that hold a `.git`. */
  readonly checkouts: string[] = [];

  addFolder(root: string): void {
    const index = new FolderIndex(root);
    this.visit(index, root, "", false);
    index.save();
  }

  addGitFolder(folder: string): void {
    if (this.gitFolders.includes(folder)) return;
    this.gitFolders.push(folder);
    const entries = entriesOf(folder);
    this.protected.push(
      ...GIT_SETTINGS.filter((name) => entries.includes(name)).map((name) => `${folder}/${name}`),
    );
    const isSecret = (name: string) => !GIT_SETTINGS.includes(name) && isSecretPath(name, false);
    this.hidden.push(...entries.filter(isSecret).map((name) => `${folder}/${name}`));
    this.addLinksIn(`${folder}/hooks`);
    for (const name of ["worktrees", "modules"])
      if (entries.includes(name)) this.addGitFoldersIn(`${folder}/${name}`);
  }

  private visit(index: FolderIndex, root: string, folder: string, isInProtected: boolean): void {
    const path = root + folder;
    const listing = index.list(folder);
    // A command could shut a folder to get its secrets past the survey, and open it again in the next.
    if (!listing) return void (existsSync(path) && this.hidden.push(path));
    if (listing.isGit) this.addGitFolder(path);
    if (isInProtected) this.addLinksIn(path);
    // Most folders hold none of these.
    if (!listing.secrets && !listing.protected && !listing.folders) return;

    const hiddenBefore = this.hidden.length;
    for (const name of listing.secrets ?? []) this.hidden.push(`${path}/${name}`);
    for (const name of listing.protected ?? []) {
      if (name === ".git") this.checkouts.push(path);
      const isGit = name === ".git" && listing.folders?.includes(name);
      if (!isInProtected && !isGit) this.protected.push(`${path}/${name}`);
    }
    for (const name of listing.folders ?? []) {
      const child = `${folder}/${name}`;
      const isKept = listing.protected?.includes(name) ?? false;
      if (isInProtected && !isKept) this.reopened.push(root + child);
      if (name === ".git") this.addGitFolder(root + child);
      else this.visit(index, root, child, isKept);
    }
    if (this.hidden.length - hiddenBefore > MAX_FILES_IN_SECRET_FOLDER && isSecretPath(folder, true)) {
      this.hidden.splice(hiddenBefore, Infinity, path);
    }
  }

  /** A submodule's name may have slashes, so its git folder can lie at any depth. */
  private addGitFoldersIn(parent: string): void {
    for (const name of entriesOf(parent)) {
      const folder = `${parent}/${name}`;
      const stats = lstatSync(folder);
      if (stats.isSymbolicLink()) this.protected.push(folder);
      else if (GIT_SETTINGS.some((setting) => existsSync(`${folder}/${setting}`))) this.addGitFolder(folder);
      else if (stats.isDirectory()) this.addGitFoldersIn(folder);
    }
  }

  /** A hook is often a link to a script in the workspace. */
  private addLinksIn(folder: string): void {
    if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return;
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (entry.isSymbolicLink()) this.protected.push(`${folder}/${entry.name}`);
    }
  }
}

function entriesOf(folder: string): string[] {
  return lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
}
