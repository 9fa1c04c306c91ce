import { snakeCase } from "typeorm/util/StringUtils";

/** The keys are the program's own, and so are few. */
const wireKeys = new Map<string, string>();

/** Spells an object's own keys as on /v1. Deeper keys may be a user's, such as tool names, and stay. */
export function withWireKeys(object: object): object {
  const spelled: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(object)) {
    if (!wireKeys.has(key)) wireKeys.set(key, snakeCase(key));
    spelled[wireKeys.get(key)!] = value;
  }
  return spelled;
}
