// Where a call's addresses came from. An instruction planted in a page or a ticket usually shows here.
import { type Address, scanAddresses } from "./addresses";

/** The person's own words, the model, or the result of this tool. */
export type Origin = "request" | "model" | { tool: string };

/** `sources` gives the tool in whose result an address first appeared. */
export function originsOf(
  addresses: Address[],
  words: string,
  sources: ReadonlyMap<string, string>,
): Origin[] {
  if (addresses.length === 0) return [];
  const requested = new Set(scanAddresses(words, true).addresses.map(({ value }) => value));
  return addresses.map(({ value }) => {
    const tool = sources.get(value);
    return requested.has(value) ? "request" : tool === undefined ? "model" : { tool };
  });
}

export function originName(origin: Origin = "model"): "request" | "tool" | "model" {
  return typeof origin === "string" ? origin : "tool";
}
