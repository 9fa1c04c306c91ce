import type { Disk } from "./disk";
import { isWithin } from "./names";
import { Repository } from "./repository";

export const TMP = "/tmp";

/** A folder that is in range. Names count from it down, so the folders above it are neither secret nor protected. */
export interface Root {
  folder: string;
  kind: "workspace" | "agent" | "temp";
  isWritable: boolean;
}

/** The folders in range: the workspace, its repository's other worktrees, the agent's own, and the session's temporary one. */
export class Roots {
  private readonly workspace: Root;
  private loadedRepository?: Repository | null;
  private loadedOthers?: Root[];

  constructor(
    private readonly host: Disk,
    /** Set for a confined command, to which `/tmp` is the session's own folder. */
    private readonly hasOwnTmp = false,
  ) {
    this.workspace = { folder: host.files.workspace, kind: "workspace", isWritable: true };
  }

  /** The root that holds a real path. */
  of(real: string): Root | null {
    if (isWithin(real, this.workspace.folder)) return this.workspace;
    const other = this.others.find(({ folder }) => isWithin(real, folder));
    if (other) return other;
    return this.hasOwnTmp && this.isInSessionTmp(real)
      ? { folder: TMP, kind: "temp", isWritable: true }
      : null;
  }

  get repository(): Repository | null {
    if (this.loadedRepository === undefined)
      this.loadedRepository = Repository.around(this.host, this.workspace.folder);
    return this.loadedRepository;
  }

  get worktrees(): string[] {
    return this.others.filter(({ kind }) => kind === "workspace").map(({ folder }) => folder);
  }

  /** Whether a path is under `/tmp`, and not beside a folder of the host's that a confined command finds there. */
  isInSessionTmp(path: string): boolean {
    return isWithin(path, TMP) && !this.keptInTmp.includes(path.split("/")[2] ?? "");
  }

  /** The entries of `/tmp` that stay the host's, as they lead to the workspace or to another folder that matters. */
  get keptInTmp(): string[] {
    const folders = [this.host.files.home, ...[this.workspace, ...this.others].map(({ folder }) => folder)];
    return [...new Set(folders.flatMap((folder) => (isWithin(folder, TMP) && folder.split("/")[2]) || []))];
  }

  private get others(): Root[] {
    if (this.loadedOthers) return this.loadedOthers;
    const { temp, agentFolders } = this.host.files;
    const { repository } = this;
    const roots = (kind: Root["kind"], isWritable: boolean, folders: string[] = []): Root[] =>
      folders.map((folder) => ({ folder, kind, isWritable }));
    return (this.loadedOthers = [
      // A workspace that is only part of its checkout does not gain the whole of the others.
      ...roots("workspace", true, repository?.top === this.workspace.folder ? repository.worktrees() : []),
      ...roots("agent", true, agentFolders?.write),
      ...roots("agent", false, agentFolders?.read),
      ...roots("temp", true, temp === undefined ? [] : [temp]),
    ]);
  }
}
