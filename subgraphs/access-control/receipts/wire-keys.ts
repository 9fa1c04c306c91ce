import { LRUCache } from "lru-cache";
import { snakeCase } from "typeorm/util/StringUtils";

const wireKeys = new LRUCache<string, string>({ max: 500, memoMethod: (key) => snakeCase(key) });

/** Spells an object's own keys as on /v1. Deeper keys may be a user's, such as tool names, and stay. */
export function withWireKeys(object: object): object {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [wireKeys.memo(key), value]));
}
