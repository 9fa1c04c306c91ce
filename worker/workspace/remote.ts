import { messageOf } from "../../client/http";
import type { Repository } from "../claim";
import { readCredential } from "../../client/upstream-credential";
import type { Host } from "../host";
import { hostGit, type Remote } from "./host-git";
import { sampleAppRemote } from "./sample-app";

export type Origin = Omit<Repository, "branch">;

export async function remoteOf(origin: Origin, host: Host): Promise<Remote> {
  return {
    url: origin.url ?? (await sampleAppRemote(host.workspacesDir)),
    credential: await readCredential(host.secretsDir, origin.credential_ref),
  };
}

/** Makes a bare clone in an empty folder, with HEAD on the repository's branch. */
export async function cloneBare(
  repository: Repository,
  host: Host,
  cwd: string,
  signal: AbortSignal,
): Promise<void> {
  try {
    const remote = await remoteOf(repository, host);
    const options = ["--quiet", "--bare", "--no-local", "--template=", `--branch=${repository.branch}`];
    // All workspaces share sample-app, and none may see what another pushed to it.
    if (repository.url === null) options.push("--single-branch");
    await hostGit(["clone", ...options, "--", remote.url, "."], { cwd, remote, signal });
  } catch (error) {
    throw new Error(`Cannot clone the repository ${repository.id}: ${messageOf(error)}`, { cause: error });
  }
}

/** Where people see a repository on the web. Null for a path on this machine. */
export function webAddress(url: string): string | null {
  return /^https?:/.test(url) ? url.replace(/(\.git)?\/*$/, "") : null;
}
