import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { type Classification, clip, type ToolCall, visible } from "../../../policy";
import type { Services, Settings } from "../../../schema";
import { INSTRUCTIONS } from "./classifier-instructions";

// A call is never shortened to fit, since the part left out could be the harmful one.
const MAX_CALL_LENGTH = 100_000;
const MAX_REQUEST_LENGTH = 20_000;
/** A model's thinking counts towards this. */
const MAX_TOKENS = 8192;
const FIRST_PAUSE_MS = 250;
const SHORTEST_ANSWER_MS = 1000;

const judgement = z.strictObject({ reason: z.string(), verdict: z.enum(["allow", "deny"]) });

function unavailable(cause: string): Classification {
  return {
    verdict: "deny",
    rule: "classifier_unavailable",
    reason: `Auto mode could not judge this call: ${cause}.`,
  };
}

/** A failed connection has no status. */
function isTransient(status: number | undefined): boolean {
  return status === undefined || status === 408 || status === 429 || status >= 500;
}

async function askModel(settings: Settings, question: string): Promise<Classification> {
  const { Anthropic } = await import("@anthropic-ai/sdk");
  const { zodOutputFormat } = await import("@anthropic-ai/sdk/helpers/zod");
  const seconds = settings.CLASSIFIER_TIMEOUT_SECONDS;
  const client = new Anthropic({
    apiKey: settings.ANTHROPIC_API_KEY,
    authToken: null,
    baseURL: settings.ANTHROPIC_BASE_URL,
    // The SDK's retries know no deadline, so they would turn a cause that has a name into a timeout.
    maxRetries: 0,
    logLevel: "off",
  });
  // The SDK's own timeout ends with the headers, and a signal covers the body too.
  const signal = AbortSignal.timeout(seconds * 1000);
  const deadline = Date.now() + seconds * 1000;

  async function ask(effort: "low" | undefined, pauseMs: number) {
    try {
      return await client.messages.parse(
        {
          model: settings.CLASSIFIER_MODEL,
          max_tokens: MAX_TOKENS,
          system: INSTRUCTIONS,
          messages: [{ role: "user", content: question }],
          output_config: { format: zodOutputFormat(judgement), effort },
        },
        { signal },
      );
    } catch (error) {
      if (signal.aborted || !(error instanceof Anthropic.APIError)) throw error;
      // Older models have no such setting.
      if (effort && error.status === 400 && /effort/i.test(error.message)) return ask(undefined, pauseMs);
      const waitMs = Math.max(pauseMs, Number(error.headers?.get("retry-after")) * 1000 || 0);
      if (!isTransient(error.status) || Date.now() + waitMs + SHORTEST_ANSWER_MS > deadline) throw error;
      await sleep(waitMs);
      return ask(effort, pauseMs * 2);
    }
  }

  try {
    const { parsed_output: answer, stop_reason } = await ask("low", FIRST_PAUSE_MS);
    if (!answer || stop_reason !== "end_turn")
      return unavailable("the classifier's answer could not be parsed");
    const said = answer.verdict === "allow" ? "allowed" : "denied";
    return {
      verdict: answer.verdict,
      rule: "classifier",
      reason: `The classifier ${said} it: ${visible(clip(answer.reason.trim(), 500))}`,
    };
  } catch (error) {
    // An error's own text is left out, as it may echo the key.
    if (signal.aborted) return unavailable(`the classifier gave no answer in ${seconds} s`);
    if (error instanceof Anthropic.RateLimitError) return unavailable("the classifier is rate-limited");
    if (error instanceof Anthropic.APIConnectionError) return unavailable("the classifier cannot be reached");
    if (error instanceof Anthropic.APIError)
      return unavailable(`the classifier failed with status ${error.status}`);
    return unavailable("the classifier's answer could not be parsed");
  }
}

/** Judges a call in a person's place. Whatever goes wrong is a denial that names the cause. */
export async function classify(
  { settings, log }: Services,
  { tool, input }: ToolCall,
  userRequest: string | null,
): Promise<Classification> {
  if (!settings.ANTHROPIC_API_KEY)
    return unavailable("the server has no key for the classifier (ANTHROPIC_API_KEY)");
  if (JSON.stringify(input).length > MAX_CALL_LENGTH)
    return unavailable(`it is longer than the ${MAX_CALL_LENGTH} characters that the classifier reads`);
  const question = {
    user_request: userRequest && clip(userRequest, MAX_REQUEST_LENGTH),
    call: { tool, input },
  };
  const classification = await askModel(settings, JSON.stringify(question));
  if (classification.rule === "classifier_unavailable") log.warn(classification.reason);
  return classification;
}
