import { join } from "node:path";
import { ApiError, type Redact, Thread } from "../../../../schema";
import { jsonText } from "../../../../store";
import type { MaskedJson } from "./mask-json";

/** Either takes about a millisecond. A workspace's own patterns run on a slower engine, which never backtracks. */
const INLINE_LENGTH = { builtIn: 16 * 1024, ownPatterns: 256 };
const TIME_LIMIT_MS = 5000;

export interface Masked<Value> extends Pick<MaskedJson, "secrets"> {
  value: Value;
}

const newThread = () =>
  new Thread<[string, Redact], MaskedJson | null>(join(__dirname, "thread.js"), TIME_LIMIT_MS);
// With its own patterns, most of a workspace's calls come here, and must not wait for someone's megabytes.
const threads = { short: newThread(), long: newThread() };

// Secretlint is loaded at its first use.
let masker: Promise<typeof import("./mask-json")> | undefined;

async function maskOnThread(json: string, redact: Redact, workspaceId: string): Promise<MaskedJson | null> {
  const thread = json.length <= INLINE_LENGTH.builtIn ? threads.short : threads.long;
  try {
    return await thread.run([json, redact], workspaceId);
  } catch (error) {
    if ((error as Error).name !== "AbortError") throw error;
    throw new ApiError(
      "PAYLOAD_TOO_LARGE",
      `This text could not be masked in ${TIME_LIMIT_MS / 1000} seconds. Send less, or simplify the data policy's patterns.`,
    );
  }
}

/** Null if the value holds no secret. Long text leaves the event loop, so call this before a transaction. */
export async function findMasked<Value>(
  value: Value,
  redact: Redact,
  workspaceId: string,
): Promise<Masked<Value> | null> {
  const hasOwn = redact.patterns.length > 0;
  if (value === null || value === undefined || !(redact.credentials || redact.cardNumbers || hasOwn))
    return null;
  const json = jsonText(value);
  const masked =
    json.length <= (hasOwn ? INLINE_LENGTH.ownPatterns : INLINE_LENGTH.builtIn)
      ? (await (masker ??= import("./mask-json"))).maskJson(json, redact)
      : await maskOnThread(json, redact, workspaceId);
  return masked && { value: JSON.parse(masked.json) as Value, secrets: masked.secrets };
}

export async function mask<Value>(value: Value, redact: Redact, workspaceId: string): Promise<Value> {
  return (await findMasked(value, redact, workspaceId))?.value ?? value;
}
