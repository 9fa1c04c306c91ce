import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { localFiles, type Files } from "../../policy";
import type { Claim } from "../claim";
import type { Host } from "../host";
import { runInSandbox, SANDBOX_HOME } from "../sandbox/bubblewrap";
import { runDirectly } from "../sandbox/direct";
import type { Run } from "../sandbox/process";
import { cloneOnce } from "./repository";

/** A session's own folder, and the way to run programs in it. */
export interface Workspace {
  folder: string;
  /** Beside the workspace, and out of the sandbox's sight. */
  engineFolder: string;
  isolation: Claim["isolation"];
  run: Run;
  /** The files as they are now, for inspecting a call. */
  files(): Files;
  /** The commit at HEAD, where there is one. */
  checkpoint(signal: AbortSignal): Promise<string | undefined>;
}

/** Makes the session's workspace on its first turn, and finds it again on later ones. */
export async function openWorkspace(claim: Claim, host: Host, signal: AbortSignal): Promise<Workspace> {
  const { isolation, repository } = claim;
  const { privateFolders } = host;
  const sessionFolder = join(host.workspacesDir, claim.session_id);
  const folder = join(sessionFolder, "workspace");
  const directHome = join(sessionFolder, "home");
  await mkdir(directHome, { recursive: true });
  if (repository) await cloneOnce(repository, folder, host, signal);
  else await mkdir(folder, { recursive: true });

  const home = isolation === "sandbox" ? SANDBOX_HOME : directHome;
  const run = isolation === "sandbox" ? runInSandbox(folder, privateFolders) : runDirectly(folder, home);
  return {
    folder,
    engineFolder: join(sessionFolder, "engine"),
    isolation,
    run,
    files: () => localFiles({ workspace: folder, home, privateFolders }),
    async checkpoint(signal) {
      // Git obeys the agent's config, so it runs only where the agent's own commands do.
      if (!repository || isolation === "none") return undefined;
      // The call has run, and its result must be reported even if it broke the repository.
      const finished = await run(["git", "--git-dir=.git", "rev-parse", "HEAD"], { signal }).catch(
        () => undefined,
      );
      return finished?.stdout.text().match(/^[0-9a-f]{40}$/m)?.[0];
    },
  };
}
