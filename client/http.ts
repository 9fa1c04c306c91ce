import { setTimeout as sleep } from "node:timers/promises";
import { parseExact, stringifyExact } from "./exact-json";
import { byNode, type Exchange, type Incoming } from "./exchange";

export const MAX_BODY_BYTES = 4 * 1024 * 1024;
const DEFAULT_TIMEOUT_MS = 10_000;
const DEFAULT_RETRY_MS = 2_000;
const LONGEST_PAUSE_MS = 1_000;
const PASSING_STATUSES = [429, 502, 503, 504];

/** Countersign could not be reached or understood, or it refused the request itself. */
export class CountersignError extends Error {
  override readonly name = "CountersignError";

  constructor(
    message: string,
    /** `UNREACHABLE`, `BAD_ANSWER`, `NOT_CONFIGURED`, or the server's own error code. */
    readonly code: string,
    readonly status?: number,
    /** What the server added to its error, as the REST page lists for each code. */
    readonly details?: JsonObject,
  ) {
    super(message);
  }
}

export interface Endpoint {
  url: string;
  token?: string;
  /** How long an answer may take, beyond any wait that the request asks for. Default 10 seconds. */
  timeoutMs?: number;
  /** How to speak HTTP. By default with `node:http`. */
  exchange?: Exchange;
  /** Takes the place of HTTP, for a client in the server's own process. */
  send?: (path: string, payload: string | undefined, options: RequestOptions) => Promise<JsonResponse>;
}

export interface RequestOptions {
  method?: "GET" | "POST" | "PUT" | "DELETE";
  headers?: Record<string, string>;
  /** How long the server was asked to hold its answer. */
  waitSeconds?: number;
  /** How long to keep trying a server that is away. Default 2 seconds; give 0 unless a repeat is safe. */
  retryMs?: number;
  /** The time (as `Date.now()`) after which not to try again, whatever `retryMs` allows. */
  until?: number;
  signal?: AbortSignal;
  /** Work to do while the server does its own. The time that it takes does not count against the server. */
  meanwhile?: () => void;
}

export type JsonObject = Record<string, unknown>;

export interface JsonResponse {
  /** The cookies that the answer sets, each as `name=value`. */
  cookies: string[];
  body: JsonObject;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Undefined for text that is not JSON. The parser's own error is dropped: it quotes the text. */
export function parseJson(text: string): unknown {
  try {
    return parseExact(text.trim());
  } catch {
    return undefined;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function badAnswer({ url }: Endpoint, fault: string, status?: number): CountersignError {
  return new CountersignError(`${url} did not answer as Countersign does: ${fault}.`, "BAD_ANSWER", status);
}

export function isUnauthorized(error: unknown): boolean {
  return error instanceof CountersignError && error.status === 401;
}

/**
 * Sends JSON (by POST, unless told otherwise) and returns a 2xx answer. Anything else throws a
 * `CountersignError`, or the signal's reason.
 */
export async function requestJson(
  endpoint: Endpoint,
  path: string,
  body: object | undefined,
  options: RequestOptions = {},
): Promise<JsonResponse> {
  const payload = body && stringifyExact(body);
  if (payload && Buffer.byteLength(payload) > MAX_BODY_BYTES) {
    throw new CountersignError(
      "The request is larger than Countersign's limit of 4 MiB.",
      "PAYLOAD_TOO_LARGE",
    );
  }
  const { retryMs = DEFAULT_RETRY_MS, until = Infinity, signal } = options;
  let giveUpAt: number | undefined;
  for (let pauseMs = 50; ; pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS)) {
    const sentAt = Date.now();
    try {
      return await (endpoint.send?.(path, payload, options) ?? requestOnce(endpoint, path, payload, options));
    } catch (error) {
      signal?.throwIfAborted();
      // A long poll may have been healthy until now; any other request has been failing since it was sent.
      giveUpAt ??= (options.waitSeconds ? Date.now() : sentAt) + retryMs;
      if (!isRetryable(error) || Date.now() + pauseMs > Math.min(giveUpAt, until)) throw error;
    }
    await sleep(pauseMs, undefined, { signal }).catch(() => signal?.throwIfAborted());
  }
}

export function isRetryable(error: unknown): boolean {
  if (!(error instanceof CountersignError)) return false;
  return error.code === "UNREACHABLE" || PASSING_STATUSES.includes(error.status ?? 0);
}

async function requestOnce(
  endpoint: Endpoint,
  path: string,
  payload: string | undefined,
  { method = "POST", headers, waitSeconds = 0, signal, meanwhile }: RequestOptions,
): Promise<JsonResponse> {
  signal?.throwIfAborted();
  const outgoing = {
    url: endpoint.url.replace(/\/+$/, "") + path,
    method,
    payload,
    headers: {
      ...(payload && { "content-type": "application/json" }),
      ...(endpoint.token && { authorization: `Bearer ${endpoint.token}` }),
      ...headers,
    },
  };
  const timeoutMs = waitSeconds * 1000 + (endpoint.timeoutMs ?? DEFAULT_TIMEOUT_MS);
  let request: ReturnType<Exchange> | undefined;
  const timer = setTimeout(
    () => request?.destroy(new Error(`no answer in ${timeoutMs / 1000} s`)),
    timeoutMs,
  );
  const abort = () => request?.destroy(new Error("aborted"));
  signal?.addEventListener("abort", abort);
  const {
    status,
    setCookie = [],
    text,
  } = await new Promise<Incoming>((answered, reject) => {
    request = (endpoint.exchange ?? byNode)(outgoing, {
      answered,
      sent() {
        if (!meanwhile) return;
        meanwhile();
        timer.refresh();
      },
      failed({ message, code }: NodeJS.ErrnoException) {
        reject(
          new CountersignError(
            `Cannot reach Countersign at ${endpoint.url}: ${message || code}.`,
            "UNREACHABLE",
          ),
        );
      },
    });
  }).finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  });
  return {
    cookies: setCookie.map((line) => line.replace(/;.*/, "")),
    body: readBody(endpoint, status, text),
  };
}

function readBody(endpoint: Endpoint, status: number, text: string): JsonObject {
  if (status === 204) return {};
  const body = parseJson(text);
  if (!isObject(body))
    throw badAnswer(endpoint, `status ${status} with a body that is no JSON object`, status);
  if (status >= 200 && status < 300) return body;
  const { error } = body;
  if (!isObject(error) || typeof error.code !== "string")
    throw badAnswer(endpoint, `status ${status}`, status);
  const details = isObject(error.details) ? error.details : undefined;
  throw new CountersignError(
    `Countersign answered ${status}: ${String(error.message)}`,
    error.code,
    status,
    details,
  );
}
