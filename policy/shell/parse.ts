import type { ParsedScript } from "unbash";

let parser: typeof import("unbash") | undefined;

/** The parser is loaded on first use, as the hook starts afresh for each call and most calls are not shell. */
export function parse(source: string): ParsedScript {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  parser ??= require("unbash") as typeof import("unbash");
  return parser.parse(source);
}
