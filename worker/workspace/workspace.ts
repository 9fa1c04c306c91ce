import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { localFiles, type Files } from "../../policy";
import type { Claim } from "../claim";
import type { Host } from "../host";
import { runInSandbox, SANDBOX_HOME } from "../sandbox/bubblewrap";
import { runDirectly } from "../sandbox/direct";
import type { Run } from "../sandbox/process";
import { CleanCopy } from "./clean-copy";

/** A session's own folder, and the way to run programs in it. */
export interface Workspace {
  folder: string;
  /** Beside the workspace, and out of the sandbox's sight. */
  engineFolder: string;
  /** Null with no repository. */
  cleanCopy: CleanCopy | null;
  isolation: Claim["isolation"];
  run: Run;
  /** The files as they are now, for inspecting a call. */
  files(): Files;
}

/** Makes the session's workspace on its first turn, and finds it again on later ones. */
export async function openWorkspace(claim: Claim, host: Host, signal: AbortSignal): Promise<Workspace> {
  const { isolation, repository } = claim;
  const { privateFolders } = host;
  const sessionFolder = join(host.workspacesDir, claim.session_id);
  const folder = join(sessionFolder, "workspace");
  const directHome = join(sessionFolder, "home");
  await mkdir(directHome, { recursive: true });
  const cleanCopy = repository && new CleanCopy(claim.session_id, repository, host);
  if (cleanCopy) await cleanCopy.checkOutOnce(repository.branch, folder, signal);
  else await mkdir(folder, { recursive: true });

  const home = isolation === "sandbox" ? SANDBOX_HOME : directHome;
  const run = isolation === "sandbox" ? runInSandbox(folder, privateFolders) : runDirectly(folder, home);
  return {
    folder,
    engineFolder: join(sessionFolder, "engine"),
    cleanCopy,
    isolation,
    run,
    files: () => ({ ...localFiles({ workspace: folder, home, privateFolders }), keepsToWorkspace: true }),
  };
}
