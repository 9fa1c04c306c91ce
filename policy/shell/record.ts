// What a part's record keeps of a command's words.
import type { Part } from "../effects";
import { UNKNOWN } from "../inspector";
import { MAX_EXACT_WORDS_LENGTH, MAX_PART_WORDS, MAX_SUBJECT_LENGTH } from "../limits";
import { clip } from "../visible";

export function recordOfWords(
  all: string[],
  assignments: string[],
): Pick<Part, "words" | "exactWords" | "env"> {
  const words = all
    .slice(0, MAX_PART_WORDS)
    .map((word) => clip(word.replaceAll(UNKNOWN, ""), MAX_SUBJECT_LENGTH));
  return {
    words,
    ...(all.some((word, index) => word !== words[index]) && { exactWords: exactly(all) }),
    ...(assignments.length > 0 && { env: assignments.map(variableOf) }),
  };
}

/** Words past the limit count as one that is unknown. */
function exactly(words: string[]): (string | null)[] {
  const kept: (string | null)[] = [];
  let length = 0;
  for (const word of words) {
    length += word.length + 1;
    if (length > MAX_EXACT_WORDS_LENGTH) return [...kept, null];
    kept.push(word.includes(UNKNOWN) ? null : word);
  }
  return kept;
}

function variableOf(assignment: string): [string, string | null] {
  const [name = ""] = assignment.replaceAll(UNKNOWN, "").split(/[=[]/, 1);
  const isKnown = !assignment.includes(UNKNOWN) && assignment.length <= MAX_EXACT_WORDS_LENGTH;
  return [name, isKnown ? assignment.slice(name.length + 1) : null];
}
