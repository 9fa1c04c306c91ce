import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { ApiError, type Redact } from "../../../../schema";
import { jsonText } from "../../../../store";
import type { MaskedJson } from "./mask-json";

/** Either takes about a millisecond. A workspace's own patterns run on a slower engine, which never backtracks. */
const INLINE_LENGTH = { builtIn: 16 * 1024, ownPatterns: 256 };
const TIME_LIMIT_MS = 5000;

export interface Masked<Value> extends Pick<MaskedJson, "secrets"> {
  value: Value;
}

let thread: Worker | undefined;
let lastJob: Promise<unknown> = Promise.resolve();

async function maskOnThread(json: string, redact: Redact): Promise<MaskedJson | null> {
  thread ??= new Worker(join(__dirname, "thread.js"));
  thread.postMessage([json, redact]);
  try {
    const [masked] = (await once(thread, "message", { signal: AbortSignal.timeout(TIME_LIMIT_MS) })) as [
      MaskedJson | null,
    ];
    thread.unref();
    return masked;
  } catch (error) {
    void thread.terminate();
    thread = undefined;
    if ((error as Error).name !== "AbortError") throw error;
    throw new ApiError(
      "PAYLOAD_TOO_LARGE",
      `This text could not be masked in ${TIME_LIMIT_MS / 1000} seconds. Send less, or simplify the data policy's patterns.`,
    );
  }
}

/** Null if the value holds no secret. Long text leaves the event loop, so call this before a transaction. */
export async function findMasked<Value>(value: Value, redact: Redact): Promise<Masked<Value> | null> {
  const hasOwn = redact.patterns.length > 0;
  if (value === null || value === undefined || !(redact.credentials || redact.cardNumbers || hasOwn))
    return null;
  const json = jsonText(value);
  let masked: MaskedJson | null;
  if (json.length <= (hasOwn ? INLINE_LENGTH.ownPatterns : INLINE_LENGTH.builtIn)) {
    masked = (await import("./mask-json")).maskJson(json, redact);
  } else {
    const job = lastJob.then(() => maskOnThread(json, redact));
    lastJob = job.catch(() => {});
    masked = await job;
  }
  return masked && { value: JSON.parse(masked.json) as Value, secrets: masked.secrets };
}

export async function mask<Value>(value: Value, redact: Redact): Promise<Value> {
  return (await findMasked(value, redact))?.value ?? value;
}
