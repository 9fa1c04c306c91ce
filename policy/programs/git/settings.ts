// What git prints of its settings, which may hold a credential.
import type { EffectKind } from "../../effects";
import type { Inspector } from "../../inspector";
import { holdsCredential, type Setting } from "../../paths/git-config";
import { childOf } from "../../paths/names";
import { Repository } from "../../paths/repository";
import { nameMatcher } from "../../paths/wildcard";
import type { Arguments } from "../options";
import { type Subcommand, subcommand } from "./subcommand";

const ASKS_FOR = "--get --get-all --get-color --get-colorbool";
const LISTS = "-l --list --get-urlmatch";
/** What an agent looks up in a person's own settings before it commits. */
const HARMLESS_KEY = /^(user\.(name|email)|init\.defaultbranch)$/i;

export const CONFIG: Subcommand = subcommand(
  config,
  [
    `${ASKS_FOR} ${LISTS} --get-regexp --global --system --local --worktree --replace-all --add --unset --unset-all
    --rename-section --remove-section --fixed-value -e --edit --bool --int --bool-or-int --bool-or-str --expiry-date
    --null --name-only --includes --show-origin --show-scope --all --regexp --show-names`,
    { text: "-f --file --blob --type --default --comment" },
  ],
  { paths: (args) => args.values("--blob") },
);

/** The checkout that git would work on. */
export function repositoryAt({ disk, cwd }: Inspector): Repository | null {
  return disk && cwd !== null ? Repository.around(disk, cwd) : null;
}

/** Notes a read of a secret for each printed setting that holds a credential. */
export function judgePrinted(
  inspector: Inspector,
  isPrinted: (setting: Setting, all: Setting[]) => boolean,
): void {
  if (!inspector.disk || inspector.cwd === null) return inspector.note("unresolved_path", ".git/config");
  const settings = repositoryAt(inspector)?.settings ?? Repository.personalSettings(inspector.disk);
  for (const setting of settings) {
    if (holdsCredential(`${setting.key}=${setting.value}`) && isPrinted(setting, settings))
      inspector.note("secret_read", inspector.shown(setting.file));
  }
}

/** Judges printing the addresses of these remotes, or of all. Git prints them as `url.*.insteadOf` rewrites them. */
export function judgePrintedRemotes(names: string[], inspector: Inspector): void {
  const wanted = names.map((name) => name.toLowerCase());
  const isAddress = ({ key }: Setting): boolean => {
    const name = /^remote\.(.*)\.(push)?url$/.exec(key)?.[1];
    return name !== undefined && (wanted.length === 0 || wanted.includes(name));
  };
  judgePrinted(inspector, (setting, all) => {
    if (!setting.key.startsWith("url.")) return isAddress(setting);
    const addresses = [...names, ...all.filter(isAddress).map(({ value }) => value)];
    return addresses.some((address) => address.startsWith(setting.value));
  });
}

function config(args: Arguments, inspector: Inspector): EffectKind {
  const [first = "", ...rest] = args.operands;
  const changes = args.options.some(({ name }) => /^-(e$|-(ed|uns|rem|ren|rep|add))/.test(name));
  const asksFor = args.has(`${ASKS_FOR} ${LISTS} --get-regexp`);
  // Git takes no option after the key, so in `git config key value --get` the last word is an operand.
  const isPlain = !changes && !(args.hasOptionAfterOperand && first.includes("."));
  const reads = isPlain && (asksFor || first === "get" || (rest.length === 0 && first !== "edit"));
  for (const path of args.values("-f --file")) inspector[reads ? "read" : "write"](path);
  if (!reads) return "git_setting";
  // A file of the agent's own can include any other.
  if (args.has("-f --file --blob") && args.has("--includes")) inspector.note("listed_paths", "--includes");
  if (!args.has("-f --file --blob")) judgeLookUp(args, first === "get" ? (rest[0] ?? "") : first, inspector);
  return "read";
}

function judgeLookUp(args: Arguments, key: string, inspector: Inspector): void {
  const lists = args.has(LISTS) || key === "list";
  const matches = lists ? () => true : keyMatcher(key.toLowerCase(), args.has("--get-regexp --regexp"));
  if (args.has("--global --system") && (lists || !HARMLESS_KEY.test(key))) {
    const personal = childOf(inspector.disk?.files.home ?? "~", ".gitconfig");
    inspector.note("outside_read", args.has("--global") ? personal : "/etc/gitconfig");
  }
  const repository = repositoryAt(inspector);
  const isInScope = (setting: Setting): boolean =>
    !args.has("--local --worktree") || args.has("--includes") || repository?.isOwn(setting) === true;
  judgePrinted(inspector, (setting) => matches(setting.key) && isInScope(setting));
}

/** The agent's pattern is never run as a regular expression. One that is not plain is taken to match every key. */
function keyMatcher(key: string, isPattern: boolean): (key: string) => boolean {
  if (!isPattern) return (other) => other === key;
  const text = /^\^?((?:[a-z\d-]|\\\.|\.\*?)*)\$?$/.exec(key)?.[1];
  return text === undefined
    ? () => true
    : nameMatcher(`*${text.replace(/\\?\.(\*?)/g, (_, any) => any || "?")}*`);
}
