import type { Logger, LogLevel, WebAPICallError, WebClient, WebClientOptions } from "@slack/web-api";
import type { Settings } from "../../../../schema";

const TIMEOUT_MS = 10_000;

const ignore = (): void => {};
// The libraries would print to the console, with tokens and people's text. Their errors reach us anyway.
export const silent: Logger = {
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: ignore,
  setLevel: ignore,
  setName: ignore,
  getLevel: () => "error" as LogLevel,
};

/** Retries and pauses are ours, since they must hold across restarts and replicas. */
export function clientOptions(settings: Settings, signal?: AbortSignal): WebClientOptions {
  return {
    slackApiUrl: settings.SLACK_API_URL,
    timeout: TIMEOUT_MS,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    requestInterceptor: (request) => ({ ...request, signal }),
  };
}

export async function slackClient(
  settings: Settings,
  token: string,
  signal?: AbortSignal,
): Promise<WebClient> {
  const { WebClient } = await import("@slack/web-api");
  return new WebClient(token, { ...clientOptions(settings, signal), logger: silent });
}

export interface SlackFailure {
  /** Slack's own word for it, such as `not_in_channel`. */
  code?: string;
  problem: string;
  pauseSeconds?: number;
}

/** Null for an error that is not Slack's. */
export function slackFailure(error: unknown): SlackFailure | null {
  const { data, retryAfter, statusCode, code } = (error ?? {}) as Partial<
    Record<"retryAfter" | "statusCode", number>
  > & {
    code?: `${WebAPICallError["code"]}` | "ERR_CANCELED";
    data?: { error: string };
  };
  switch (code) {
    case "slack_webapi_platform_error":
      // The library puts a whole answer here if it is not JSON.
      return /^\w{1,60}$/.test(data?.error ?? "")
        ? { code: data?.error, problem: `Slack answered ${data?.error}.` }
        : { problem: "The answer was not Slack's." };
    case "slack_webapi_rate_limited_error":
      return { problem: `Slack asked for a pause of ${retryAfter} seconds.`, pauseSeconds: retryAfter };
    case "slack_webapi_http_error":
      return { problem: `Slack answered ${statusCode}.` };
    case "slack_webapi_request_error":
    case "ERR_CANCELED":
      return { problem: "Slack could not be reached." };
    default:
      return null;
  }
}
