import type { EffectKind } from "../effects";
import { type Inspector, UNKNOWN } from "../inspector";
import { mention } from "./mentions";
import type { Arguments, Syntax } from "./options";
import { readArguments, type Run } from "./program";
import { judgeFilter } from "./readers";

// A short option means different things to different commands, so only those that always take text are listed.
const COMMANDS: Syntax = {
  options: {
    text: `-R --repo -b --body -t --title --template --notes -q --jq --json -S --search --label --assignee --author
      --state --limit -L --base -B --head -H --milestone --reviewer --subject --desc --description
      --add-label --remove-label`,
    write: "-D --dir",
    writing_option: "-O= --output=",
  },
  exact: true,
};

function withText(names: string): Syntax {
  return { ...COMMANDS, options: { ...COMMANDS.options, text: `${COMMANDS.options?.text} ${names}` } };
}

/** Commands that take text after an option which is a flag or a path elsewhere. */
const OWN_SYNTAX: [RegExp, Syntax][] = [
  [/^(pr|issue) (close|reopen)$/, withText("-c --comment")],
  [/^release (create|edit)$/, withText("-n")],
  [/^(gist|repo|label) (create|edit)$/, withText("-d")],
];

const API: Syntax = {
  options: {
    text: "-X --method -H --header -f --raw-field -F --field -q --jq -t --template -p --preview --cache --hostname",
    read: "--input",
    writing_option: "--output=",
  },
  exact: true,
};

/** The first pattern that matches `command subcommand` decides. Anything else is not known to only read. */
const EFFECTS: [RegExp, EffectKind][] = [
  [/^auth |^config get .*token/, "credentials"],
  [/^(pr|issue|repo|run|workflow|release|gist|label|project|ruleset|cache|org) (list|ls|view)( |$)/, "read"],
  [/^(pr (diff|checks|status)|issue status|run watch|ruleset check|project (item|field)-list)( |$)/, "read"],
  [/^((secret|variable|ssh-key|gpg-key|alias|extension|config) list|(variable|config) get)( |$)/, "read"],
  [/^(repo (deploy-key|autolink|gitignore|license) (list|view)|search|status|version|help)( |$)|^ $/, "read"],
  [/^pr (merge|review) /, "pull_request_verdict"],
  [/^pr (close|reopen|edit|comment|ready|lock|unlock|update-branch|revert) /, "pull_request_change"],
  [
    /^(repo (edit|delete|rename|archive|unarchive|sync|deploy-key|autolink)|secret|variable) /,
    "repository_admin",
  ],
];

/** The same for a call of the API that is not a GET, by its endpoint or its GraphQL mutation. */
const API_EFFECTS: [RegExp, EffectKind][] = [
  [
    /pulls\/[^/]+\/(merge|reviews)|\/merges\b|(merge|add|submit)PullRequest(Review)?\b|AutoMerge/,
    "pull_request_verdict",
  ],
  [/pulls\/[^/\s]+|(update|close|reopen)PullRequest/, "pull_request_change"],
  [
    /^\/?repos\/[^/]+\/[^/\s]+\/?(\s|$)|\/(hooks|keys|branches|rulesets|secrets|variables|collaborators|transfer|git\/refs)\b/,
    "repository_admin",
  ],
  [/BranchProtection|(update|delete|archive)(Repository|Refs?)\b/, "repository_admin"],
];

const CLONES = /^(repo|gist) clone$/;
const HELP = /^(api|gist|issue|label|pr|release|repo|run|secret|variable|workflow)( [a-z][a-z-]*)? --help$/;

export function gh([, ...words]: string[], run: Run): void {
  const { inspector } = run;
  inspector.read(".");
  if (HELP.test(words.join(" "))) return;
  const path = commandPath(words);
  if (!/^(help|version)?$/.test(path[0] ?? "")) inspector.note("remote_access", "GitHub");
  const name = path.slice(0, 2).join(" ");
  const isApi = path[0] === "api";
  const own = OWN_SYNTAX.find(([pattern]) => pattern.test(name))?.[1];
  const args = readArguments(words, isApi ? API : (own ?? COMMANDS), inspector);
  for (const filter of args.values("-q --jq")) judgeFilter(filter, run);
  if (CLONES.test(name)) for (const folder of args.operands.slice(3)) inspector.write(folder, "directory");
  const effect = isApi ? judgeApi(args, inspector) : judgeCommand(path, words, args, inspector);
  if (effect === "read") return;
  inspector.note(effect, `gh ${isApi ? args.operands.slice(0, 2).join(" ") : name}`);
  if (inspector.disk) inspector.disk.mayHaveLostFiles = true;
}

/** The words among which gh looks for its command. Until it has found it, every option takes the next word. */
function commandPath(words: string[]): string[] {
  const path: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? "";
    if (/^(--[^=]+|-[^-])$/.test(word) && word !== "--help" && word !== "--version") at++;
    else if (word !== "" && !word.startsWith("-")) path.push(word);
  }
  return path;
}

function judgeCommand(path: string[], words: string[], args: Arguments, inspector: Inspector): EffectKind {
  const { operands } = args;
  if (path[0] !== "search")
    for (const operand of operands.slice(2)) mention(operand.replace(/#.*/s, ""), inspector);
  for (const word of words) if (/^-[FfT]./.test(word)) mention(word.replace(/^-.=?/, ""), inspector);
  const effectOf = (command: string[]): EffectKind =>
    EFFECTS.find(([pattern]) => pattern.test(`${command.join(" ")} `))?.[1] ?? "github_write";
  // In case gh knows an option for a flag after all, a command only reads if it does so either way.
  const effect = effectOf(path);
  if (effect !== "read") return effect;
  return namesOtherHost(path, args) ? "github_write" : effectOf(operands);
}

/** A repository is `HOST/OWNER/NAME` or an address, so even a read could carry text to any host. */
function namesOtherHost([command]: string[], args: Arguments): boolean {
  const operands = command === "search" ? [] : args.operands.slice(2);
  const addresses = command === "repo" ? operands : operands.filter((operand) => operand.includes("://"));
  return [...args.values("-R --repo"), ...addresses].some(
    (place) =>
      /[:@]|\/.*\//.test(place) &&
      !/^(https:\/\/|git@)?((www|gist)\.)?github\.com[/:](?![^/]*@)/i.test(place),
  );
}

function judgeApi(args: Arguments, inspector: Inspector): EffectKind {
  const [, endpoint = ""] = args.operands;
  for (const field of args.values("-F --field")) {
    const file = /^[^=]*=@(.+)/s.exec(field)?.[1];
    if (file !== undefined && file !== "-") inspector.read(file);
  }
  const fields = args.values("-f --raw-field -F --field --input");
  const method = args.values("-X --method").at(-1) ?? (fields.length > 0 ? "POST" : "GET");
  const isElsewhere = endpoint.includes("://") || args.has("--hostname");
  const isOverridden = args.values("-H --header").some((header) => /method/i.test(header));
  if (/^(GET|HEAD)$/i.test(method) && !isElsewhere && !isOverridden) return "read";
  const isGraphql = /^\/?graphql$/.test(endpoint);
  if (isGraphql && /^POST$/i.test(method) && !isElsewhere && !isOverridden && isQuery(args)) return "read";
  const request = isGraphql ? fields.join(" ") : endpoint;
  return API_EFFECTS.find(([pattern]) => pattern.test(request))?.[1] ?? "github_write";
}

/** Whether the whole GraphQL document is plain from the command, and holds no operation but a query. */
function isQuery(args: Arguments): boolean {
  const fields = args.values("-f --raw-field -F --field");
  const documents = fields.filter((field) => field.startsWith("query"));
  return (
    !args.has("--input") &&
    documents.length > 0 &&
    !fields.some((field) => field.includes(UNKNOWN)) &&
    documents.every((field) => /^query=[^@]/.test(field) && !/\b(mutation|subscription)\b/.test(field))
  );
}
