import { LRUCache } from "lru-cache";
import { ApiError } from "../../schema/errors";
import { limitsHit } from "../monitoring/metrics";

const BURST_SECONDS = 5;
const MAX_KEY_BYTES_KEPT = 2_000_000;

/** A token bucket for each credential or address, in this process. A rate of 0 means no limit. */
export class RateLimit {
  /** When each bucket will be full again, which is all that a token bucket needs to know. */
  private readonly fullAt = new LRUCache<string, number>({
    maxSize: MAX_KEY_BYTES_KEPT,
    sizeCalculation: (_, key) => key.length + 1,
  });

  constructor(private readonly perSecond: number) {}

  take(key: string, weight: number = 1): void {
    if (this.perSecond === 0) return;
    const now = performance.now() / 1000;
    const fullAt = Math.max(now, this.fullAt.get(key) ?? 0) + weight / this.perSecond;
    const secondsTooSoon = fullAt - now - BURST_SECONDS;
    if (secondsTooSoon <= 0) return void this.fullAt.set(key, fullAt);
    limitsHit.inc({ limit: "rate" });
    throw new ApiError("RATE_LIMITED", `Too many requests: the limit is ${this.perSecond} a second.`, {
      retry_after_seconds: Math.ceil(secondsTooSoon),
    });
  }
}
