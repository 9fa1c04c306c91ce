import { decide } from "./decide";
import type { Effects, Part } from "./effects";
import { isPlainWord } from "./house";
import { uncoveredFault } from "./range";
import type { Rules } from "./rules";

/** Programs whose next word is a subcommand, without which a house command would open all that they do. */
const HAS_SUBCOMMANDS =
  /^(go|cargo|dotnet|swift|mix|deno|docker|podman|kubectl|helm|terraform|make|just|mvn|gradle|\.\/gradlew|\.\/mvnw|pip3?|uv|poetry|bundle|composer|rake|rails|flutter|dart|zig|brew|apt|apt-get|npm|pnpm|yarn|bun|npx|bunx|uvx|git|gh|aws|gcloud|az)$/;
/** Programs that run whatever they are given. They are suggested only with the script or module to run. */
const RUNS_ANYTHING =
  /^(.*\/)?((ba|z|da|k)?sh|python[\d.]*|node|ruby|perl|php|tsx|ts-node|[gm]?awk|eval|exec|source|\.|sudo|env|xargs|nohup|command)$/;
/** Words that only lead to the word that matters, as in `uv run pytest` or `python -m pytest`. */
const LEADS_ON = new Set(["run", "exec", "dlx", "x", "compose", "-m"]);

/** The leading words that, as a house command, would turn this question into an allow. */
export function houseCommandFor(effects: Effects, rules: Rules): string | null {
  if (decide(effects, rules).verdict !== "ask") return null;
  const fault = uncoveredFault(effects, rules);
  // Opening the network or deletion to an agent is for a person to think of.
  if (!fault || fault.effect.kind === "network" || fault.effect.subject === "rm") return null;
  const command = leadingWords(fault.part);
  if (command === null) return null;
  const house = { ...rules.house, allow: [...rules.house.allow, command] };
  return decide(effects, { ...rules, house }).verdict === "allow" ? command : null;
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
