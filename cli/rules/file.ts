import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import type { Issue, RuleSet } from "../../policy/team-rules";

export async function readRules(file: string): Promise<string> {
  const { MAX_RULES_BYTES } = await import("../../policy/team-rules");
  const bytes = await buffer(createReadStream(file, { end: MAX_RULES_BYTES })).catch(
    (error: NodeJS.ErrnoException) => {
      throw new Error(`${file} cannot be read (${error.code}).`);
    },
  );
  if (bytes.length > MAX_RULES_BYTES)
    throw new Error(`${file} is over the limit of ${MAX_RULES_BYTES / 1024} KiB.`);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${file} is not UTF-8 text. Save it as UTF-8.`);
  }
}

/** As compilers print them, so that an editor or a CI log links to the line. */
export function printIssues(file: string, issues: Issue[], label = ""): void {
  for (const { line, message } of issues) console.error(`${file}:${line}: ${label}${message}`);
}

export function faultsIn(file: string, issues: Issue[]): Error {
  printIssues(file, issues);
  return new Error(`${file} has ${issues.length === 1 ? "a fault" : `${issues.length} faults`}.`);
}

export async function loadRules(file: string): Promise<{ ruleSet: RuleSet; source: string }> {
  const { compileRules } = await import("../../policy/team-rules");
  const source = await readRules(file);
  const { ruleSet, issues } = compileRules(source);
  if (issues) throw faultsIn(file, issues);
  return { ruleSet, source };
}
