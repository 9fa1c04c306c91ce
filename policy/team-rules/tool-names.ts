import { spellingsOf } from "../spelling";
import { countsAs, kindOf, PATCH_TOOL } from "../tools";

/** `*` stands for any text. A pattern with many takes no longer than one with few. */
export function fits(pattern: string, name: string): boolean {
  if (!pattern.includes("*")) return pattern === name;
  const pieces = pattern.split("*");
  const [first = "", last = ""] = [pieces.shift(), pieces.pop()];
  let at = first.length;
  for (const piece of pieces) {
    const found = name.indexOf(piece, at);
    if (found === -1) return false;
    at = found + piece.length;
  }
  return name.startsWith(first) && name.endsWith(last) && at <= name.length - last.length;
}

/** Whether a rule's `tools` cover a tool. What holds a call back does so under any spelling and letter case. */
export function coversTool(patterns: string[], tool: string, allows: boolean): boolean {
  const names = [tool, countsAs(tool)];
  // A patch can also write a whole file.
  if (!allows && tool === PATCH_TOOL) names.push("Write");
  if (!allows) return patterns.some((pattern) => names.some((name) => fits(loosely(pattern), loosely(name))));
  // A built-in tool has no namesake, so `bash` can only mean `Bash`.
  const folded = (text: string): string => (kindOf(tool) === "other" ? text : text.toLowerCase());
  return patterns.some((pattern) => {
    const spellings = pattern.split("*").map(spellingsOf);
    const written = [0, 1, 2].map((way) => spellings.map((piece) => piece[way]).join("*"));
    return written.some((spelt) => names.some((name) => fits(folded(spelt), folded(name))));
  });
}

function loosely(name: string): string {
  return name.toLowerCase().replace(/[^\w*]/g, "_");
}
