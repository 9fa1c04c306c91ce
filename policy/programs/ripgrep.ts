import type { Descendant, Reach } from "../paths/descend";
import { IgnoreFiles, type IgnoreRule, lastMatch, parseRule } from "../paths/ignores";
import { childOf } from "../paths/names";
import type { Inspector } from "../inspector";
import type { Arguments } from "./options";
import { byName, type Description, orHere, type Run } from "./program";

export const rg: Description = {
  options: {
    text: `-e --regexp -g --glob --iglob -t --type -T --type-not --type-add --type-clear -m --max-count
      -A --after-context -B --before-context -C --context -d --max-depth --maxdepth -E --encoding -j --threads
      -M --max-columns -r --replace --color --colors --context-separator --dfa-size-limit --engine
      --field-context-separator --field-match-separator --max-filesize --path-separator --pre-glob
      --regex-size-limit --sort --sortr --hyperlink-format --generate`,
    read: "-f --file",
    runs_program: "--pre= --hostname-bin= -z --search-zip",
    hidden_search: `-u --unrestricted -. --hidden --no-ignore --no-ignore-vcs --no-ignore-dot --no-ignore-parent
      --no-ignore-exclude --no-ignore-global --ignore-file= --ignore-file-case-insensitive --no-require-git`,
  },
  exact: true,
  operands: search,
};

/** The endings of ripgrep's commonest file types. Any other type is taken to match every file. */
const TYPES = byName({
  "ts typescript": /\.[cm]?tsx?$/,
  js: /\.([cm]?jsx?|vue)$/,
  "py python": /\.pyi?$/,
  "md markdown": /\.(md|markdown|mdown|mdwn|mdx|mkdn?)$/,
  "c cpp h": /\.([chH]|cats|C|[ch]pp|[ch]xx|cc|hh|inl)(\.in)?$/,
  "cs csharp": /\.cs$/,
  rust: /\.rs$/,
  go: /\.go$/,
  java: /\.(java|jspx?|properties)$/,
  kotlin: /\.kts?$/,
  swift: /\.swift$/,
  ruby: /\.(rbw?|rake|gemspec|ru|irbrc)$|^(Gem|Rake)file$/,
  php: /\.(php\d?|pht(ml)?)$/,
  elixir: /\.([hl]?eex|exs?|livemd)$/,
  css: /\.s?css$/,
  html: /\.(html?|ejs)$/,
  json: /\.(json|sarif|lock)$/,
  yaml: /\.ya?ml$/,
  toml: /\.(toml|lock)$/,
  lua: /\.lua$/,
  dart: /\.dart$/,
  scala: /\.(scala|sbt)$/,
  zig: /\.zig$/,
  sql: /\.p?sql$/,
  txt: /\.txt$/,
  vue: /\.vue$/,
  svelte: /\.svelte(\.ts)?$/,
});
const WANT_ALL: IgnoreRule = { negated: false, foldersOnly: false, matches: () => true };

interface Filters {
  hidden: boolean;
  globs: string[];
  types: string[];
  /** Set when some of the globs ignore letter case. */
  anyCase?: boolean;
  /** Set when some of the ignore files are not obeyed. */
  unrestricted?: boolean;
}

function search(args: Arguments, { inspector, hasInput }: Run): void {
  const namesOnly = args.has("--files");
  const paths = args.operands.slice(namesOnly || args.has("-e --regexp -f --file") ? 0 : 1);
  const usesInput = hasInput && !namesOnly && !args.values("-f --file").includes("-");
  if (args.has("--type-list -V --version -h --help") || (paths.length === 0 && usesInput)) return;
  const followsLinks = args.has("-L --follow");
  const depth = Number(args.values("-d --max-depth --maxdepth").at(-1) ?? Infinity);
  const filters = {
    hidden: args.has("-. --hidden") || args.named("-u --unrestricted").length > 1,
    globs: args.values("-g --glob --iglob").map((glob) => glob.replace(/^=/, "")),
    types: args.has("--type-add --type-clear") ? ["any"] : args.values("-t --type"),
    anyCase: args.has("--iglob --glob-case-insensitive"),
    unrestricted: args.options.some(({ name }) => /^-(u|-unrestricted|-no-ignore.*)$/.test(name)),
  };
  for (const path of orHere(paths)) {
    if (path === "-") continue;
    const reach = { ...ripgrepReach(inspector, path, filters), followsLinks, maxDepth: depth };
    if (!namesOnly) inspector.search(path, reach);
    else if (followsLinks) inspector.listThroughLinks(path, reach);
    else inspector.read(path);
  }
}

/** What ripgrep passes over. A `--glob` outranks the ignore files, and a match of any kind outranks being hidden. */
export function ripgrepReach(
  inspector: Inspector,
  root: string,
  { hidden, globs, types, anyCase, unrestricted }: Filters,
): Reach {
  if (!inspector.disk) return {};
  const { budget } = inspector.disk;
  const ignoreFiles = new IgnoreFiles(inspector.disk);
  const overrides = globs.flatMap((glob) => parseGlob(glob, anyCase));
  const hasWanted = overrides.some(({ negated }) => !negated);
  const prefix = childOf(root, "").replace(/^(\.\/)+/, "");
  const cwdPrefix = childOf(inspector.cwd ?? "", "");
  const fromCwd = prefix.startsWith(cwdPrefix) ? prefix.slice(cwdPrefix.length) : prefix;

  function skips(entry: Descendant): boolean {
    if (entry.kind === "symlink") return true;
    budget.spend(overrides.length / 8);
    const isFolder = entry.kind === "directory";
    const override = lastMatch(overrides, fromCwd + entry.relative, isFolder);
    if (override) return override.negated;
    if (hasWanted && !isFolder) return true;
    const listed = ignoreFiles.verdictOn(entry);
    if (listed === "ignored" && !unrestricted) return true;
    if (types.length > 0 && !isFolder)
      return !types.some((type) => TYPES.get(type)?.test(entry.name) ?? true);
    return !hidden && listed !== "kept" && entry.name.startsWith(".");
  }
  return { skips };
}

/** A glob that cannot be matched here is taken to want everything, or to exclude nothing. */
function parseGlob(glob: string, anyCase = false): IgnoreRule[] {
  const excludes = glob.startsWith("!");
  if (glob.trim() === "" || glob.startsWith("#")) return [];
  const rule = parseRule(anyCase && !excludes ? glob.toLowerCase() : glob);
  if (excludes) return rule && !anyCase ? [rule] : [];
  if (!rule || (anyCase && glob.includes("["))) return [WANT_ALL];
  return [anyCase ? { ...rule, matches: (path) => rule.matches(path.toLowerCase()) } : rule];
}
