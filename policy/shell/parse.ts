import type { ParsedScript } from "unbash";
import { MAX_DEPTH } from "../limits";

let parser: typeof import("unbash") | undefined;

/** The parser is loaded on first use, as the hook starts afresh for each call and most calls are not shell. */
export function parse(source: string): ParsedScript {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  parser ??= require("unbash") as typeof import("unbash");
  return parser.parse(source);
}

const MAX_REREAD_CHARACTERS = 200_000;

/**
 * The parser reads a text again for each substitution around it, and takes seconds over thousands of them.
 * This ignores quotes, so it refuses only a text that both looks too deep and would be slow.
 */
export function isTooDeepToParse(source: string): boolean {
  const outerDepths: number[] = [];
  let depth = 0;
  for (const token of source.match(/[$<>]?\(|\)/g) ?? []) {
    if (token === ")") depth = outerDepths.pop() ?? 0;
    else outerDepths.push(token === "(" ? depth : depth++);
    if (depth > MAX_DEPTH && depth * source.length > MAX_REREAD_CHARACTERS) return true;
  }
  return false;
}
