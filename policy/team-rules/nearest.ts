import { closest } from "fastest-levenshtein";
import { quoted } from "../visible";

/** A sentence that offers the right name which is nearest to a wrong one. */
export function didYouMean(wrong: string, names: Iterable<string>): string {
  const byLowerCase = new Map([...names].map((name) => [name.toLowerCase(), name]));
  if (byLowerCase.size === 0) return "";
  const nearest = closest(wrong.slice(0, 100).toLowerCase(), [...byLowerCase.keys()]);
  return ` Did you mean ${quoted(byLowerCase.get(nearest) ?? nearest)}?`;
}
