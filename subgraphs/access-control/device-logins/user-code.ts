import { randomInt } from "node:crypto";

// No vowels, so that no code is a word, and nothing that looks like a digit. Eight give 34 bits.
const LETTERS = "BCDFGHJKLMNPQRSTVWXZ";

/** As it is stored and shown, from what a person types: `bcdf ghjk` is `BCDF-GHJK`. */
export function tidyUserCode(typed: string): string {
  const letters = typed.toUpperCase().replace(/[^A-Z]/g, "");
  return `${letters.slice(0, 4)}-${letters.slice(4)}`;
}

export function newUserCode(): string {
  return tidyUserCode(Array.from({ length: 8 }, () => LETTERS[randomInt(LETTERS.length)]).join(""));
}
