import { LRUCache } from "lru-cache";
import { snakeCase } from "typeorm/util/StringUtils";

const wireKeys = new LRUCache<string, string>({ max: 500, memoMethod: (key) => snakeCase(key) });

/** Spells an object's own keys as on /v1. Deeper keys may be a user's, such as tool names, and stay. */
export function withWireKeys(object: object): object {
  const spelled: Record<string, unknown> = {};
  for (const key of Object.keys(object)) spelled[wireKeys.memo(key)] = object[key as never];
  return spelled;
}
