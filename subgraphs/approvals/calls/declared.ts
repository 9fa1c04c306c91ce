// What a tool's declaration adds to its calls: a summary in plain English, and a link to what it made.
import { clip, visible } from "../../../policy";

const VALUE_LENGTH = 120;
const MAX_LINK_LENGTH = 2048;

function valueAt(root: unknown, keys: string[]): unknown {
  return keys.reduce(
    (value, key) =>
      typeof value === "object" && value !== null && Object.hasOwn(value, key)
        ? (value as Record<string, unknown>)[key]
        : undefined,
    root,
  );
}

function inWords(value: unknown): string {
  if (value === undefined || value === null) return "(not given)";
  if (Array.isArray(value)) return value.map(inWords).join(", ");
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** Puts the input's values in place of `{title}` or `{task.due}`. */
export function fillTemplate(template: string, input: object): string {
  const filled = template.replace(/\{\s*([\w.-]+)\s*\}/g, (_, path: string) =>
    clip(inWords(valueAt(input, path.split("."))), VALUE_LENGTH),
  );
  return visible(filled);
}

/** Null for anything but an http(s) address, so that a link can never run script. */
export function safeLink(value: unknown): string | null {
  const url = typeof value === "string" && value.length <= MAX_LINK_LENGTH ? URL.parse(value) : null;
  return url?.protocol === "https:" || url?.protocol === "http:" ? url.href : null;
}

/** What is at a JSON Pointer in a result, if the result is JSON. */
export function valueInResult(pointer: string, content: string): unknown {
  const keys = pointer
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  // A line of JSON may have resources after it.
  for (const json of [content, ...content.split("\n", 1)]) {
    try {
      return valueAt(JSON.parse(json), keys);
    } catch {
      continue;
    }
  }
  return undefined;
}
