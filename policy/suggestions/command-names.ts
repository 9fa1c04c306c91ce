// What can be told of a command from its words alone, for those that the rules do not know.
import { isPlainWord } from "../house";

/** Programs whose next word is a subcommand, without which a suggestion would open all that they do. */
export const HAS_SUBCOMMANDS =
  /^(go|cargo|dotnet|swift|mix|deno|docker|podman|kubectl|helm|terraform|make|just|mvn|gradle|\.\/gradlew|\.\/mvnw|pip3?|uv|poetry|bundle|composer|rake|rails|flutter|dart|zig|brew|apt|apt-get|npm|pnpm|yarn|bun|npx|bunx|uvx|git|gh|aws|gcloud|az)$/;
/** Programs that run whatever they are given. They are suggested only with the script or module to run. */
export const RUNS_ANYTHING =
  /^(.*\/)?((ba|z|da|k)?sh|python[\d.]*|node|ruby|perl|php|tsx|ts-node|[gm]?awk|eval|exec|source|\.|sudo|env|xargs|nohup|command)$/;
/** Words that only lead to the word that matters, as in `uv run pytest` or `python -m pytest`. */
export const LEADS_ON = new Set(["run", "exec", "dlx", "x", "compose", "-m"]);
export const SUBCOMMAND = /^[a-z][a-z-]{0,30}$/;
/** It changes only the files that it names, as `Edit` does unasked. Its leading word alone covers nothing. */
export const EDITS_IN_PLACE = "sed -i";

/** Each does one job, so its name says enough. */
export const ONE_JOB =
  /^(pytest|jest|vitest|mocha|rspec|phpunit|tsc|eslint|prettier|black|isort|flake8|mypy|pyright|pylint|rubocop|gofmt|goimports|rustfmt|shellcheck|clang-format|touch|cp|mv)$/;
/** A subcommand that names a thing, so that the verb is still to come, as in `tracker issue show`. */
const NOUN =
  /^(issue|ticket|task|pr|repo|project|release|workflow|job|user|team|db|database|table|bucket|config|secret|key|token|auth|state|workspace|image|container|volume|network|cluster|service|app|env|cache|mod|tool|pip|rollout|system|admin|api)s?$/;
const READING_VERB =
  /^(get|list|ls|ps|show|view|describe|status|logs?|info|search|outdated|diff|top|images|version)(-|$)/;
/** Its verb comes after any number of groups. */
const NESTS_DEEPLY = /^(aws|gcloud|az)$/;
/** It takes a kind of thing and a verb, in either order. */
const NAMES_A_KIND = /^(gh|glab|kubectl|oc)$/;
const MAX_WORDS = 5;

// However often these were approved, the next one may do harm, so opening them is for a person to think of.
const DESTROYS = /^(.*\/)?(rm|unlink|shred|dd|truncate|kill|pkill|killall|dropdb|dropuser|chmod|chown)$/;
const TAKES_QUERIES =
  /^(.*\/)?(psql|pgcli|mysql|mariadb|mycli|sqlite3?|duckdb|(redis|valkey)-cli|mongo(sh)?|cqlsh|sqlcmd|sqlplus|snowsql|clickhouse(-client)?|usql)$/;
const CONSEQUENTIAL_VERB =
  /^(i|add|(un)?install|(un)?publish|upload|push|deploy|apply|destroy|delete|remove|rm|drop|prune|purge|reset|migrate|merge|query|sql|shell)(-|$)/;
const FETCHES_PACKAGE = /.@/;
const NAMES_CREDENTIAL = /secret|token|passw|credential|login|^auth$/;

export function mayDoHarm([program = "", ...rest]: string[]): boolean {
  return (
    DESTROYS.test(program) ||
    TAKES_QUERIES.test(program) ||
    rest.some((word) =>
      [CONSEQUENTIAL_VERB, FETCHES_PACKAGE, NAMES_CREDENTIAL].some((sign) => sign.test(word)),
    )
  );
}

export function hasReadingVerb([, ...words]: string[]): boolean {
  return words.some((word) => READING_VERB.test(word));
}

/** The fewest leading words that say what a command does, or null if they do not say. */
export function tellingWords(words: string[]): string[] | null {
  const [program = "", first = "", ...rest] = words;
  if (!isPlainWord(program)) return null;
  if (program === "sed") return EDITS_IN_PLACE.split(" ");
  if (ONE_JOB.test(program)) return [program];
  const runsScript = RUNS_ANYTHING.test(program) && first !== "-m";
  if (runsScript) return /^\w[\w./-]*\.\w+$/.test(first) ? [program, first] : null;
  const hasNoVerb = ![first, ...rest].some((word) => SUBCOMMAND.test(word) || /\s/.test(word));
  if (hasNoVerb && !HAS_SUBCOMMANDS.test(program) && !RUNS_ANYTHING.test(program)) return [program];

  const telling = [program];
  for (const word of words.slice(1, MAX_WORDS)) {
    if (RUNS_ANYTHING.test(word) && word !== "exec") return null;
    // A cloud's services have digits in their names, as `s3` has.
    const name = NESTS_DEEPLY.test(program) ? word.replace(/\d/g, "") : word;
    if (!SUBCOMMAND.test(name) && word !== "-m") return null;
    telling.push(word);
    const goesOn = NESTS_DEEPLY.test(program)
      ? !hasReadingVerb(telling)
      : LEADS_ON.has(word) || NOUN.test(word) || (NAMES_A_KIND.test(program) && telling.length === 2);
    if (!goesOn) return telling;
  }
  return null;
}
