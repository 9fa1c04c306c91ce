import { join } from "node:path";
import type { CallResult } from "../../client/gate";
import type { Host } from "../host";
import { hostGit, type Remote } from "./host-git";
import { makeOnce } from "./make-once";
import { cloneBare, type Origin, remoteOf, webAddress } from "./remote";

/**
 * A bare clone of a session's repository, which its agent never sees. Commits enter it as bundles, so none of
 * the agent's hooks, config or replacement refs come along. Requests are made from it, and pushes leave from it.
 * Its HEAD stays on the commit from which the session started.
 */
export class CleanCopy {
  readonly folder: string;
  readonly sessionBranch: string;

  constructor(
    sessionId: string,
    private readonly origin: Origin,
    private readonly host: Host,
  ) {
    this.folder = join(host.workspacesDir, sessionId, "clean.git");
    this.sessionBranch = `agent/${sessionId}`;
  }

  git(args: string[], signal: AbortSignal, remote?: Remote): Promise<string> {
    return hostGit(["--git-dir=.", ...args], { cwd: this.folder, remote, signal });
  }

  /** Clones the repository, and gives the agent a clone of that, unless they are there already. */
  async checkOutOnce(branch: string, workspace: string, signal: AbortSignal): Promise<void> {
    await makeOnce(this.folder, (cwd) => cloneBare({ ...this.origin, branch }, this.host, cwd, signal));
    await makeOnce(workspace, async (cwd) => {
      // Hard links would let the agent damage the objects of this copy.
      await hostGit(["clone", "--quiet", "--no-hardlinks", "--", this.folder, "."], { cwd, signal });
      await hostGit(["remote", "set-url", "origin", await this.clonedFrom(signal)], { cwd, signal });
    });
  }

  /** The remote, unless its id has come to name another: no approval or pull request of this session is about that one. */
  async remote(signal: AbortSignal): Promise<Remote> {
    const remote = await remoteOf(this.origin, this.host);
    if (remote.url === (await this.clonedFrom(signal))) return remote;
    throw new Error(`The address of the repository ${this.origin.id} has changed since this session began.`);
  }

  /** Sends one commit to the session's branch, never by force. */
  async push(commit: string, signal: AbortSignal): Promise<CallResult> {
    const remote = await this.remote(signal);
    await this.git(
      ["push", "--quiet", "--", remote.url, `${commit}:refs/heads/${this.sessionBranch}`],
      signal,
      remote,
    );
    const web = webAddress(remote.url);
    return {
      isError: false,
      content: `Pushed ${commit} to ${this.sessionBranch}.`,
      link: web ? `${web}/commit/${commit}` : undefined,
    };
  }

  private clonedFrom(signal: AbortSignal): Promise<string> {
    return this.git(["config", "remote.origin.url"], signal);
  }
}
