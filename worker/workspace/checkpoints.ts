import { randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "../../client/http";
import type { Claim } from "../claim";
import type { Lease } from "../lease";
import { outputOf, type RunOptions } from "../sandbox/process";
import { describeChanges } from "./changes";
import type { CleanCopy } from "./clean-copy";
import type { Workspace } from "./workspace";

const BUNDLE_TIMEOUT_MS = 5 * 60 * 1000;

/** Keeps the server told of the workspace's HEAD, and that commit in the clean copy, ready to be pushed. */
export class Checkpoints {
  private saved: string | null;

  constructor(
    private readonly claim: Claim,
    private readonly workspace: Workspace,
    private readonly lease: Lease,
  ) {
    this.saved = claim.checkpoint;
  }

  /**
   * No call may be using the workspace meanwhile. It gives the cause of a failure and does not throw it, since
   * a call's result counts even if that call broke the repository.
   */
  async save(): Promise<string | undefined> {
    try {
      await this.saveHead();
      return undefined;
    } catch (error) {
      const message = `Cannot take the workspace's latest commit, so it cannot be pushed: ${messageOf(error)}`;
      const data = { message, code: "CHECKPOINT_FAILED" };
      await this.lease.append({ type: "error", key: `checkpoint:${this.claim.attempt_id}`, data });
      return message;
    }
  }

  private async saveHead(): Promise<void> {
    const { cleanCopy, isolation } = this.workspace;
    if (!cleanCopy || isolation === "none") return;
    const commit = /^[0-9a-f]{40}$/m.exec(await this.agentsGit(["rev-parse", "HEAD^{commit}"]))?.[0];
    if (!commit || commit === this.saved) return;

    const git = (...args: string[]) => cleanCopy.git(args, this.lease.lost);
    const isKnown = await git("rev-list", "--quiet", commit, "^HEAD").then(
      () => true,
      () => false,
    );
    if (!isKnown) await this.copyOut(cleanCopy);
    await this.lease.saveCheckpoint(await describeChanges(git, commit));
    this.saved = commit;
  }

  private async copyOut(cleanCopy: CleanCopy): Promise<void> {
    const signal = this.lease.lost;
    const had = [await cleanCopy.git(["rev-parse", "HEAD"], signal), this.saved ?? []].flat();
    const bundle = join(cleanCopy.folder, `${randomUUID()}.bundle`);
    try {
      await this.agentsGit(
        ["bundle", "create", "--quiet", "-", "--ignore-missing", "HEAD", "--not", ...had],
        {
          output: createWriteStream(bundle),
          timeoutMs: BUNDLE_TIMEOUT_MS,
        },
      );
      await cleanCopy.git(["bundle", "unbundle", bundle], signal);
    } finally {
      await rm(bundle, { force: true });
    }
  }

  /** Git obeys the agent's config, so it runs only where the agent's own commands do, and may fetch nothing. */
  private async agentsGit(args: string[], options?: RunOptions): Promise<string> {
    const finished = await this.workspace.run(
      ["env", "GIT_ALLOW_PROTOCOL=", "git", "--git-dir=.git", "--no-replace-objects", ...args],
      { ...options, signal: this.lease.lost },
    );
    return outputOf(finished).text();
  }
}
