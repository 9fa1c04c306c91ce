import { z } from "zod";
import { parseExact } from "../../client/exact-json";
import { messageOf } from "../../client/http";
import { describeIssues } from "../issues";
import type { Reply } from "./engine";

const MARK = "GATE-SPEC ";
const LONGEST_DELAY_MS = 24 * 60 * 60 * 1000;

/** The most that the server records for a turn, read or written. */
const MAX_TURN_TOKENS = 2 ** 30;

const delay = z.number().min(0).max(LONGEST_DELAY_MS).default(0);
const tokens = z.int().min(0).default(0);
const call = z.object({
  tool: z.string().min(1),
  input: z.record(z.string(), z.unknown()).default({}),
  delayMs: delay,
});

const script = z
  .object({
    id: z.string().min(1).max(100),
    steps: z.array(z.preprocess((step) => (Array.isArray(step) ? step : [step]), z.array(call))),
    final: z.string().default(""),
    finalDelayMs: delay,
    usage: z.object({ input_tokens: tokens, output_tokens: tokens }).optional(),
    probe: z.base64().min(1).optional(),
  })
  .refine((played) => Object.values(totalUsage(played)).every((count = 0) => count <= MAX_TURN_TOKENS), {
    path: ["usage"],
    message: `adds up to more than ${MAX_TURN_TOKENS} tokens`,
  });

interface Usage {
  steps: unknown[];
  usage?: { input_tokens: number; output_tokens: number };
}

/** A script's `usage` counts for each reply: one for each step, and the closing text. */
export function totalUsage({ steps, usage }: Usage): Pick<Reply, "inputTokens" | "outputTokens"> {
  const replies = steps.length + 1;
  return {
    inputTokens: usage && usage.input_tokens * replies,
    outputTokens: usage && usage.output_tokens * replies,
  };
}

/** Each step is a list of calls that are proposed together. */
export type Script = z.infer<typeof script>;

/** Reads the first JSON object after `GATE-SPEC `. A message with none has no script. */
export function findScript(message: string): Script | undefined {
  const mark = message.indexOf(MARK);
  const start = message.indexOf("{", mark);
  if (mark < 0 || start < 0) return undefined;
  const parsed = script.safeParse(parseLeadingObject(message.slice(start)));
  if (!parsed.success) throw new Error(`The GATE-SPEC script is not valid: ${describeIssues(parsed.error)}`);
  return parsed.data;
}

function parseLeadingObject(text: string): unknown {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/"(?:[^"\\]|\\.)*"?|[{}]/g)) {
    if (token === "{") depth += 1;
    if (token !== "}" || --depth > 0) continue;
    try {
      return parseExact(text.slice(0, index + 1));
    } catch (error) {
      throw new Error(`The GATE-SPEC script is not valid JSON: ${messageOf(error)}`, { cause: error });
    }
  }
  throw new Error("The GATE-SPEC script is not valid JSON: its closing brace is missing.");
}
