// Which house command to offer for a call that asked.
import { decide } from "../decide";
import type { Effects, Part } from "../effects";
import { isPlainWord } from "../house";
import { gravestOutOfRange } from "../range";
import type { Rules } from "../types";
import {
  EDITS_IN_PLACE,
  HAS_SUBCOMMANDS,
  LEADS_ON,
  mayDoHarm,
  RUNS_ANYTHING,
  SUBCOMMAND,
} from "./command-names";

/** The leading words that, as a house command, would turn this question into an allow. */
export function houseCommandFor(effects: Effects, rules: Rules): string | null {
  if (decide(effects, rules).verdict !== "ask") return null;
  const fault = gravestOutOfRange(effects, rules);
  if (!fault || fault.effect.kind === "network") return null;
  const command = fault.part.words[0] === "sed" ? EDITS_IN_PLACE : leadingWords(fault.part);
  return command !== null && isWorthOffering(command, effects, rules) ? command : null;
}

/**
 * The rules cannot tell whether a program that they do not know has subcommands, and its name alone opens
 * all of them. This is the name with the call's next word, if that would end the question too.
 */
export function narrowerHouseCommand(program: string, effects: Effects, rules: Rules): string | null {
  const next = effects.parts.find(({ words }) => words[0] === program)?.words[1];
  if (next === undefined || !SUBCOMMAND.test(next)) return null;
  const command = `${program} ${next}`;
  return isWorthOffering(command, effects, rules) ? command : null;
}

function isWorthOffering(command: string, effects: Effects, rules: Rules): boolean {
  if (mayDoHarm(command.split(" "))) return false;
  const house = { ...rules.house, allow: [...rules.house.allow, command] };
  return decide(effects, { ...rules, house }).verdict === "allow";
}

function leadingWords({ words }: Part): string | null {
  const [program = ""] = words;
  let count = program === "gh" ? 3 : HAS_SUBCOMMANDS.test(program) || RUNS_ANYTHING.test(program) ? 2 : 1;
  while (count > 1 && LEADS_ON.has(words[count - 1] ?? "")) count++;
  const leading = words.slice(0, count);
  const last = leading.at(-1) ?? "";
  if (!leading.every(isPlainWord) || RUNS_ANYTHING.test(last) || LEADS_ON.has(last)) return null;
  if (last.startsWith("-") && last !== "--version") return null;
  return leading.length === count ? leading.join(" ") : null;
}
