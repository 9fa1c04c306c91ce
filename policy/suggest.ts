// Which house command to offer for a call that asked.
import { decide } from "./decide";
import type { Effects, Part } from "./effects";
import { isPlainWord } from "./house";
import { gravestOutOfRange } from "./range";
import type { Rules } from "./rules";

/** Programs whose next word is a subcommand, without which a house command would open all that they do. */
const HAS_SUBCOMMANDS =
  /^(go|cargo|dotnet|swift|mix|deno|docker|podman|kubectl|helm|terraform|make|just|mvn|gradle|\.\/gradlew|\.\/mvnw|pip3?|uv|poetry|bundle|composer|rake|rails|flutter|dart|zig|brew|apt|apt-get|npm|pnpm|yarn|bun|npx|bunx|uvx|git|gh|aws|gcloud|az)$/;
/** Programs that run whatever they are given. They are suggested only with the script or module to run. */
const RUNS_ANYTHING =
  /^(.*\/)?((ba|z|da|k)?sh|python[\d.]*|node|ruby|perl|php|tsx|ts-node|[gm]?awk|eval|exec|source|\.|sudo|env|xargs|nohup|command)$/;
/** Words that only lead to the word that matters, as in `uv run pytest` or `python -m pytest`. */
const LEADS_ON = new Set(["run", "exec", "dlx", "x", "compose", "-m"]);
const SUBCOMMAND = /^[a-z][a-z-]{0,30}$/;
/** It changes only the files that it names, as `Edit` does unasked. Its leading word alone covers nothing. */
const EDITS_IN_PLACE = "sed -i";

// However often these were approved, the next one may do harm, so opening them is for a person to think of.
const DESTROYS = /^(.*\/)?(rm|unlink|shred|dd|truncate|kill|pkill|killall)$/;
const CONSEQUENTIAL_VERB =
  /^(i|add|(un)?install|(un)?publish|upload|push|deploy|apply|destroy|delete|remove|rm|drop|prune)$/;
const FETCHES_PACKAGE = /.@/;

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
  const [program = "", ...rest] = command.split(" ");
  if (
    DESTROYS.test(program) ||
    rest.some((word) => CONSEQUENTIAL_VERB.test(word) || FETCHES_PACKAGE.test(word))
  )
    return false;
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
