import { readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { ModelUsage } from "./sdk";

interface Usage {
  inputTokens: number;
  outputTokens: number;
  costUsd: number;
}

const NONE: Usage = { inputTokens: 0, outputTokens: 0, costUsd: 0 };

/** The SDK counts from the start of the conversation, subagents included. A turn used what it has added since. */
export async function usageSinceLastTurn(stateFolder: string, models: ModelUsage[]): Promise<Usage> {
  const sum = (of: (usage: ModelUsage) => number) => models.reduce((total, usage) => total + of(usage), 0);
  const now: Usage = {
    inputTokens: sum(
      (usage) => usage.inputTokens + usage.cacheReadInputTokens + usage.cacheCreationInputTokens,
    ),
    outputTokens: sum((usage) => usage.outputTokens),
    costUsd: sum((usage) => usage.costUSD),
  };
  const file = join(stateFolder, "usage.json");
  const saved = await readFile(file, "utf8").then(
    (text) => JSON.parse(text) as Usage,
    () => NONE,
  );
  // A result that reports a crash may count nothing at all.
  if (now.inputTokens < saved.inputTokens) return NONE;
  await writeFile(`${file}.draft`, JSON.stringify(now));
  await rename(`${file}.draft`, file);
  return {
    inputTokens: now.inputTokens - saved.inputTokens,
    outputTokens: now.outputTokens - saved.outputTokens,
    costUsd: now.costUsd - saved.costUsd,
  };
}
