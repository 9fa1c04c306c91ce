import { messageOf } from "../../client/http";
import type { Repository } from "../claim";
import { readCredential } from "../credential";
import type { Host } from "../host";
import { hostGit, type Remote } from "./host-git";
import { makeOnce } from "./make-once";
import { sampleAppRemote } from "./sample-app";

async function remoteOf(repository: Repository, host: Host): Promise<Remote> {
  return {
    url: repository.url ?? (await sampleAppRemote(host.workspacesDir)),
    credential: await readCredential(host.secretsDir, repository.credential_ref),
  };
}

/** Clones a repository, unless the folder is already there. */
export async function cloneOnce(
  repository: Repository,
  folder: string,
  host: Host,
  signal: AbortSignal,
): Promise<void> {
  try {
    await makeOnce(folder, async (cwd) => {
      const remote = await remoteOf(repository, host);
      // A local clone would hard-link its objects, and so let the agent damage the remote's.
      const options = ["--quiet", "--no-local", `--branch=${repository.branch}`];
      await hostGit(["clone", ...options, "--", remote.url, "."], { cwd, remote, signal });
    });
  } catch (error) {
    throw new Error(`Cannot clone the repository ${repository.id}: ${messageOf(error)}`, { cause: error });
  }
}
