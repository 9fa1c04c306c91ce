// JSON that passes through a client keeps its numbers to the digit. Node 20 has no `JSON.rawJSON`, so a number
// that a double would round travels as a marked string, and is written out again as the number that it was.
import { randomUUID } from "node:crypto";
import { inexactNumbers } from "../policy/numbers";

/** Random, so that no string from outside is taken for a number. */
const MARK = `${randomUUID()}:`;
const MARKED = new RegExp(`"${MARK}([\\d.eE+-]+)"`, "g");

export function markNumbers(json: string): string {
  let [marked, end] = ["", 0];
  for (const { literal, index } of inexactNumbers(json)) {
    marked += `${json.slice(end, index)}"${MARK}${literal}"`;
    end = index + literal.length;
  }
  return marked + json.slice(end);
}

export function unmarkNumbers(json: string): string {
  return json.replace(MARKED, "$1");
}

/** Its value must be written with `stringifyExact`. */
export function parseExact(json: string): unknown {
  return JSON.parse(markNumbers(json));
}

/** Writes a `bigint` as a number too. */
export function stringifyExact(value: unknown, indent?: string | number): string {
  const replacer = (_key: string, inner: unknown) => (typeof inner === "bigint" ? MARK + inner : inner);
  return unmarkNumbers(JSON.stringify(value, replacer, indent) ?? "");
}
