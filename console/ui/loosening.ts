import { listInWords } from "./words";

/** Whether `after` comes later than `before` in an order that starts with the strictest. */
export function isLooser<Value>(strictestFirst: readonly Value[], before: Value, after: Value): boolean {
  return strictestFirst.indexOf(after) > strictestFirst.indexOf(before);
}

/** "Lead: a and b.", with the names that `after` has and `before` lacks. False if there are none. */
export function gained(lead: string, before: readonly string[], after: readonly string[]): string | false {
  const names = after.filter((name) => !before.includes(name));
  return names.length > 0 && `${lead}: ${listInWords(names)}.`;
}
