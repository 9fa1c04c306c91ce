import { closest, distance } from "fastest-levenshtein";
import { quoted } from "../visible";

/** A sentence that offers the right name which is nearest to a wrong one, unless none is near. */
export function didYouMean(wrong: string, names: Iterable<string>): string {
  const byLowerCase = new Map([...names].map((name) => [name.toLowerCase(), name]));
  if (byLowerCase.size === 0) return "";
  const given = wrong.slice(0, 100).toLowerCase();
  const nearest = closest(given, [...byLowerCase.keys()]);
  const isNear = distance(given, nearest) < Math.max(3, Math.max(given.length, nearest.length) / 2);
  if (!isNear && !nearest.includes(given) && !given.includes(nearest)) return "";
  return ` Did you mean ${quoted(byLowerCase.get(nearest) ?? nearest)}?`;
}
