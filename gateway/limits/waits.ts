import { isCaller, type Viewer } from "../../schema/access/viewer";
import { ApiError } from "../../schema/errors";
import { limitsHit, openWaits } from "../monitoring/metrics";

function ownerOf(viewer: Viewer): string {
  if (isCaller(viewer)) return viewer.principalId;
  return "sessionId" in viewer ? viewer.sessionId : viewer.kind;
}

/** Counts the subscriptions, event streams and long polls that each person, key or session has open. */
export class WaitLimit {
  private readonly counts = new Map<string, number>();

  constructor(private readonly max: number) {}

  /** Holds a place until the signal aborts. With no viewer the operation is refused, and nothing waits. */
  hold(viewer: Viewer | null, until: AbortSignal): void {
    if (!viewer || until.aborted) return;
    const owner = ownerOf(viewer);
    if ((this.counts.get(owner) ?? 0) >= this.max) {
      limitsHit.inc({ limit: "subscriptions" });
      throw new ApiError(
        "RATE_LIMITED",
        `A caller may have ${this.max} subscriptions, event streams and long polls open. Close one first.`,
      );
    }
    this.change(owner, 1);
    until.addEventListener("abort", () => this.change(owner, -1), { once: true });
  }

  private change(owner: string, by: number): void {
    const count = (this.counts.get(owner) ?? 0) + by;
    if (count === 0) this.counts.delete(owner);
    else this.counts.set(owner, count);
    openWaits.inc(by);
  }
}
