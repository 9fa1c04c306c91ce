import { type Endpoint, messageOf, requestJson } from "../client/http";
import type { PushClaim } from "./claim";
import type { Host } from "./host";
import { resultOf } from "./tools/tool";
import { CleanCopy } from "./workspace/clean-copy";

const REPORT_PATIENCE_MS = 15_000;

/** Carries out a push that a person asked for. It needs neither a turn nor the agent's workspace. */
export class PushRun {
  /** It never rejects. */
  readonly ended: Promise<void>;
  readonly isWaiting = false;
  private readonly stopping = new AbortController();

  constructor(push: PushClaim, server: Endpoint, host: Host) {
    this.ended = this.run(push, server, host).catch((error: unknown) =>
      host.log.warn({ session: push.session_id }, `Cannot report a push: ${messageOf(error)}`),
    );
  }

  async abandon(): Promise<void> {
    this.stopping.abort();
    await this.ended;
  }

  private async run(push: PushClaim, server: Endpoint, host: Host): Promise<void> {
    const cleanCopy = new CleanCopy(push.session_id, { ...push, id: push.repository_id }, host);
    const { isError, content, link } = await resultOf(cleanCopy.push(push.git_commit, this.stopping.signal));
    const body = { attempt: push.attempt, is_error: isError, content, link };
    await requestJson(server, `/worker/pushes/${push.id}/result`, body, { retryMs: REPORT_PATIENCE_MS });
  }
}
