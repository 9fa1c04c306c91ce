import { decision } from "./decision";
import { type Effect, type Effects, type Part, TRAITS } from "./effects";
import { MAX_PART_WORDS } from "./limits";
import type { Decision, HouseCommands } from "./types";
import { quoted } from "./visible";

const MAX_WORDS = 8;
const MAX_LENGTH = 200;
const PLAIN_WORD = /^[\p{L}\p{N}_@%+=:,./-]+$/u;

export function isPlainWord(word: string): boolean {
  return PLAIN_WORD.test(word);
}

/** A house command as it is stored: its words, one space apart. */
export function normalizeHouseCommand(text: string): string {
  const words = text.trim().split(/\s+/);
  const command = words.join(" ");
  if (command === "") throw new Error("A house command needs at least a program's name, such as `go test`.");
  if (words.length > MAX_WORDS || command.length > MAX_LENGTH) {
    throw new Error(`A house command has at most ${MAX_WORDS} words and ${MAX_LENGTH} characters.`);
  }
  const odd = words.find((word) => !isPlainWord(word));
  if (odd !== undefined) {
    throw new Error(
      `A house command is the plain leading words of a command, such as \`go test\`, with no pattern, quote or operator: ${quoted(odd)} is not plain.`,
    );
  }
  if (/^(-|[^ ]*=)/.test(command)) {
    throw new Error(`A house command starts with a program's name, and ${quoted(command)} does not.`);
  }
  return command;
}

/** Whether a house command brings this effect of a command into range. */
export function houseCovers({ kind, subject }: Effect, { words }: Part, house: HouseCommands): boolean {
  const reach = TRAITS[kind].house;
  if (!reach) return false;
  return house.allow.some((command) => {
    const leading = command.split(" ");
    if (!leading.every((word, index) => word === words[index])) return false;
    return reach === "leading" || subject.split(" ").every((word) => leading.includes(word));
  });
}

export function houseQuestion({ parts }: Effects, house: HouseCommands): Decision | null {
  for (const command of house.ask) {
    const part = parts.find(({ words }) => resembles(words, command.split(" ")));
    if (!part) continue;
    const reason = `${quoted(part.text)} asks, as the profile says that ${quoted(command)} always does.`;
    return { ...decision("ask", "house_ask", reason), span: part.span };
  }
  return null;
}

/** Looser than a prefix, so that neither a path to the program nor an option in between escapes a question. */
function resembles([program, ...args]: string[], [wantedProgram, ...wanted]: string[]): boolean {
  if (program?.split("/").pop() !== wantedProgram?.split("/").pop()) return false;
  let matched = 0;
  for (const [index, word] of args.entries()) {
    const next = wanted[matched];
    if (next === undefined) break;
    if (word === next) matched++;
    else if (![word, next, args[index - 1]].some((near) => near?.startsWith("-"))) return false;
  }
  // The rest may be among the words that were not kept.
  return matched === wanted.length || args.length + 1 >= MAX_PART_WORDS;
}
