import { hash } from "node:crypto";
import { join } from "node:path";
import { stringify } from "safe-stable-stringify";
import type { ToolCall } from "../../../policy";
import { Thread } from "../../../schema";
import { jsonText } from "../../../store";

type Input = ToolCall["input"];

/** It takes a few milliseconds. */
const INLINE_LENGTH = 128 * 1024;

const thread = new Thread<string, string>(join(__dirname, "sorting-thread.js"));
const sorted = new WeakMap<Input, string>();

/** Works out a long input's `sortedJson` off the event loop, so call it before a transaction. */
export async function sortAhead(input: Input, workspaceId: string): Promise<void> {
  const json = jsonText(input);
  if (json.length > INLINE_LENGTH && !sorted.has(input))
    sorted.set(input, await thread.run(json, workspaceId));
}

/** The same text for equal inputs, whatever the order of their keys. */
export function sortedJson(input: Input): string {
  return sorted.get(input) ?? stringify(input);
}

export function digestOf(salt: string, { tool, input }: ToolCall): string {
  return hash("sha256", `${salt}[${stringify(tool)},${sortedJson(input)}]`);
}
