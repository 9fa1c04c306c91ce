import { request as httpRequest, type IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { parseExact, stringifyExact } from "./exact-json";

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
 * `CountersignError`, or the signal's reason. It avoids `fetch`, whose loading triples the hook's time.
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
  { method = "POST", headers, waitSeconds = 0, signal }: RequestOptions,
): Promise<JsonResponse> {
  signal?.throwIfAborted();
  const send = endpoint.url.startsWith("https:") ? (await import("node:https")).request : httpRequest;
  const request = send(endpoint.url.replace(/\/+$/, "") + path, {
    method,
    signal,
    headers: {
      ...(payload && { "content-type": "application/json" }),
      ...(endpoint.token && { authorization: `Bearer ${endpoint.token}` }),
      ...headers,
    },
  });
  const timeoutMs = waitSeconds * 1000 + (endpoint.timeoutMs ?? DEFAULT_TIMEOUT_MS);
  const timer = setTimeout(() => request.destroy(new Error(`no answer in ${timeoutMs / 1000} s`)), timeoutMs);
  const { response, text } = await new Promise<{ response: IncomingMessage; text: string }>(
    (resolve, reject) => {
      request.on("error", reject).on("response", (response) => {
        let text = "";
        response.setEncoding("utf8").on("data", (chunk: string) => (text += chunk));
        response.on("error", reject).on("end", () => resolve({ response, text }));
      });
      request.end(payload);
    },
  )
    .catch((error: NodeJS.ErrnoException) => {
      const cause = error.message || error.code;
      throw new CountersignError(`Cannot reach Countersign at ${endpoint.url}: ${cause}.`, "UNREACHABLE");
    })
    .finally(() => clearTimeout(timer));
  const cookies = response.headers["set-cookie"]?.map((line) => line.replace(/;.*/, "")) ?? [];
  return { cookies, body: readBody(endpoint, response.statusCode ?? 0, text) };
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
