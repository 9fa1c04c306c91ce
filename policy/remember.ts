import type { Effects } from "./effects";
import type { ToolCall } from "./types";
import { countsAs } from "./tools";

/** The input fields that make two calls of a built-in tool the same. Any other tool's whole input does. */
const IDENTIFYING_FIELDS = new Map([
  ["Bash", ["command"]],
  ["Read", ["file_path"]],
  ["Write", ["file_path"]],
  ["Edit", ["file_path"]],
  ["NotebookEdit", ["notebook_path"]],
  ["Glob", ["path", "pattern"]],
  ["Grep", ["path"]],
  ["WebFetch", ["url"]],
]);

/**
 * A digest that is equal for the same command, or the same tool on the same path, with the same effects.
 * `sortInput` gives an input as JSON with its keys sorted, for a caller who may have that already.
 */
export function rememberKey(
  { tool, input }: ToolCall,
  effects: Effects,
  sortInput?: (input: ToolCall["input"]) => string,
): string {
  const fields = IDENTIFYING_FIELDS.get(countsAs(tool))?.map((field) => input[field]);
  // Loaded here, since the hook imports this file for every call and never needs a key.
  /* eslint-disable @typescript-eslint/no-require-imports */
  const { createHash } = require("node:crypto") as typeof import("node:crypto");
  const { stringify } = require("safe-stable-stringify") as typeof import("safe-stable-stringify");
  /* eslint-enable @typescript-eslint/no-require-imports */
  const identity = fields ? stringify(fields) : (sortInput?.(input) ?? stringify(input));
  return createHash("sha256")
    .update(`[${stringify(tool)},${identity},${stringify(effects)}]`)
    .digest("hex");
}
