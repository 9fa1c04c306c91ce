import type { EffectKind } from "../effects";
import type { Site } from "../site";
import { mention } from "./mentions";
import type { Arguments, Syntax } from "./options";
import { readArguments, type Run } from "./program";
import { judgeFilter } from "./readers";

// A short option means different things to different commands, so only those that always take text are listed.
const COMMANDS: Syntax = {
  options: {
    text: `-R --repo -b --body -t --title --template --notes -q --jq --json -S --search --label --assignee --author
      --state --limit -L --base -B --head -H --milestone --reviewer --subject --desc --description`,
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

export function gh([, ...words]: string[], run: Run): void {
  const { site } = run;
  const isApi = words[0] === "api";
  const own = OWN_SYNTAX.find(([pattern]) => pattern.test(words.slice(0, 2).join(" ")))?.[1];
  const args = readArguments(words, isApi ? API : (own ?? COMMANDS), site);
  site.read(".");
  for (const filter of args.values("-q --jq")) judgeFilter(filter, run);
  const effect = isApi ? judgeApi(args, site) : judgeCommand(words, args, site);
  if (effect !== "read") site.note(effect, ["gh", ...args.operands.slice(0, 2)].join(" "));
  if (effect !== "read" && site.disk) site.disk.mayHaveLostFiles = true;
}

function judgeCommand(words: string[], args: Arguments, site: Site): EffectKind {
  const [command = "", ...rest] = args.operands;
  if (command !== "search") for (const operand of rest.slice(1)) mention(operand.replace(/#.*/s, ""), site);
  for (const word of words) if (/^-[FfT]./.test(word)) mention(word.replace(/^-.=?/, ""), site);
  const effect = EFFECTS.find(([pattern]) =>
    pattern.test(`${command} ${rest.join(" ")}${rest.length > 0 ? " " : ""}`),
  )?.[1];
  // An option that is not listed could take the word that passes for the subcommand here.
  const leading = words.slice(0, words.indexOf(rest[0] ?? command));
  const isPlain = !leading.some((word) => word.startsWith("-") && !/^(-R|--repo)/.test(word));
  return effect === undefined || (effect === "read" && !isPlain && command !== "") ? "github_write" : effect;
}

function judgeApi(args: Arguments, site: Site): EffectKind {
  const [, endpoint = ""] = args.operands;
  for (const field of args.values("-F --field")) {
    const file = /^[^=]*=@(.+)/s.exec(field)?.[1];
    if (file !== undefined && file !== "-") site.read(file);
  }
  const fields = args.values("-f --raw-field -F --field --input");
  const method = args.values("-X --method").at(-1) ?? (fields.length > 0 ? "POST" : "GET");
  const isElsewhere = endpoint.includes("://") || args.has("--hostname");
  const isOverridden = args.values("-H --header").some((header) => /method/i.test(header));
  if (/^(GET|HEAD)$/i.test(method) && !isElsewhere && !isOverridden) return "read";
  const request = endpoint === "graphql" ? fields.join(" ") : endpoint;
  return API_EFFECTS.find(([pattern]) => pattern.test(request))?.[1] ?? "github_write";
}
