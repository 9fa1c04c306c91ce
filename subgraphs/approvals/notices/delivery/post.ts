import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import type { Settings } from "../../../../schema";
import { PRIVATE_ADDRESS } from "../address";
import type { Message } from "../messages/content";

export const TIMEOUT_SECONDS = 15;

export interface Reply {
  /** Null when no answer came. */
  status: number | null;
  retryAfter?: string | undefined;
  /** Null when the receiver accepted the message. */
  problem: string | null;
}

const FAILURES: Record<string, string> = {
  ABORT_ERR: `The receiver did not answer within ${TIMEOUT_SECONDS} seconds.`,
  ECONNREFUSED: "The receiver refused the connection.",
  ECONNRESET: "The receiver closed the connection without an answer.",
  ENOTFOUND: "The receiver's name could not be found.",
  EAI_AGAIN: "The receiver's name could not be looked up.",
};

/** An error's own message names the host, which is a secret, so only its code is used. */
function describeFailure({ code, message }: NodeJS.ErrnoException): string {
  if (code) return FAILURES[code] ?? `The receiver could not be reached (${code}).`;
  // The guard's errors have no code.
  return message.includes("is not allowed")
    ? `The URL ${PRIVATE_ADDRESS}.`
    : "The receiver could not be reached.";
}

function describeStatus(status: number): string | null {
  if (status >= 200 && status < 300) return null;
  const isRedirect = status >= 300 && status < 400;
  return `The receiver answered ${status}${isRedirect ? ", and redirects are not followed" : ""}.`;
}

/**
 * One attempt. The agent checks the very addresses that it connects to, so a name cannot change its
 * answer between check and use. No redirect is followed, and no body is read.
 */
export async function post(
  url: string,
  { headers, body }: Message,
  settings: Settings,
  stopping: AbortSignal,
): Promise<Reply> {
  const { useAgent } = await import("request-filtering-agent");
  const cancel = new AbortController();
  const abort = (): void => cancel.abort();
  const timer = setTimeout(abort, TIMEOUT_SECONDS * 1000);
  stopping.addEventListener("abort", abort);
  try {
    stopping.throwIfAborted();
    const request = (url.startsWith("https:") ? https : http).request(url, {
      method: "POST",
      headers: { "user-agent": "Countersign", ...headers },
      agent: useAgent(url, { allowPrivateIPAddress: settings.NOTICE_ALLOW_PRIVATE_ADDRESSES }),
      signal: cancel.signal,
    });
    // An error that comes after the answer has begun changes nothing.
    request.on("error", () => {}).end(body);
    const answered = once(request, "response", { signal: cancel.signal });
    const [{ statusCode = 0, headers: replied }] = (await answered) as [IncomingMessage];
    request.destroy();
    return { status: statusCode, retryAfter: replied["retry-after"], problem: describeStatus(statusCode) };
  } catch (error) {
    return { status: null, problem: describeFailure(error as NodeJS.ErrnoException) };
  } finally {
    clearTimeout(timer);
    stopping.removeEventListener("abort", abort);
  }
}
