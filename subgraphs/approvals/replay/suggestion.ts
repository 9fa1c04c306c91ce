// Which of the house commands that would end a question the report offers.
import { decide, houseCommandFor } from "../../../policy";
import type { RecordedCall } from "./recorded";

type Judged = Pick<RecordedCall, "effects" | "rules">;

/** It changes only the files that it names, as `Edit` does unasked. Its leading word alone covers nothing. */
const EDITS_IN_PLACE = "sed -i";

// However often these were approved, the next one may do harm, so opening them is for a person to think of.
const DESTROYS = /^(.*\/)?(rm|unlink|shred|dd|truncate|kill|pkill|killall)$/;
const CONSEQUENTIAL_VERB =
  /^(i|add|(un)?install|(un)?publish|upload|push|deploy|apply|destroy|delete|remove|rm|drop|prune)$/;
const FETCHES_PACKAGE = /.@/;

const SUBCOMMAND = /^[a-z][a-z-]{0,30}$/;

function isWorthOffering(command: string): boolean {
  const [program = "", ...rest] = command.split(" ");
  return (
    !DESTROYS.test(program) &&
    !rest.some((word) => CONSEQUENTIAL_VERB.test(word) || FETCHES_PACKAGE.test(word))
  );
}

function endsQuestion(command: string, { effects, rules }: Judged): boolean {
  const house = { ...rules.house, allow: [...rules.house.allow, command] };
  return decide(effects, { ...rules, house }).verdict === "allow";
}

/** The house command to offer for a call that asked. */
export function suggestionFor(call: Judged): string | null {
  const command = houseCommandFor(call.effects, call.rules);
  if (command !== null) return isWorthOffering(command) ? command : null;
  const usesSed = call.effects.parts.some(({ words }) => words[0] === "sed");
  return usesSed && endsQuestion(EDITS_IN_PLACE, call) ? EDITS_IN_PLACE : null;
}

/**
 * The rules cannot tell whether a program that they do not know has subcommands, and its name alone opens
 * all of them. This is the name with the call's next word, if that would end the question too.
 */
export function narrowerThan(command: string, call: Judged): string | null {
  const next = call.effects.parts.find(({ words }) => words[0] === command)?.words[1];
  if (next === undefined || !SUBCOMMAND.test(next)) return null;
  const narrower = `${command} ${next}`;
  return isWorthOffering(narrower) && endsQuestion(narrower, call) ? narrower : null;
}
