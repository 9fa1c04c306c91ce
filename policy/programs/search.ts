import type { Descendant } from "../paths/descend";
import { baseName, childOf } from "../paths/names";
import { isOrdinaryPattern, type Matcher, nameMatcher } from "../paths/wildcard";
import { NULL_DEVICE, type Inspector } from "../inspector";
import type { Arguments } from "./options";
import { type Family, orHere, readEach, type Run } from "./program";

const DIGITS = "-0 -1 -2 -3 -4 -5 -6 -7 -8 -9";

export const SEARCH: Family = {
  // Claude Code's grep is ugrep, whose own options can choose files and run programs. So only the common ones are listed.
  "grep egrep fgrep": {
    options: {
      text: `-e --regexp -m --max-count -A --after-context -B --before-context -C --context -d --directories
        -D --devices --label --include --exclude --exclude-dir --binary-files --group-separator`,
      read: "-f --file --exclude-from",
      flag: `${DIGITS} -r --recursive -R --dereference-recursive -S -E --extended-regexp -F --fixed-strings -G
        --basic-regexp -P --perl-regexp -i -y --ignore-case --no-ignore-case -w --word-regexp -x --line-regexp -v
        --invert-match -c --count --color --colour -l --files-with-matches -L --files-without-match -o --only-matching
        -q --quiet --silent -s --no-messages -b --byte-offset -H --with-filename -h --no-filename -n --line-number -T
        --initial-tab -Z --null -z --null-data -a --text -I -U --binary --line-buffered --no-group-separator -V
        --version --help`,
    },
    strict: true,
    operands: grep,
  },
  diff: {
    options: {
      text: `-C -U -W --width -F --show-function-line -I --ignore-matching-lines -L --label -x --exclude
        -S --starting-file -D --ifdef --from-file --to-file --line-format --old-line-format --new-line-format
        --unchanged-line-format`,
      read: "-X --exclude-from",
      flag: "--recursive --new-file --unidirectional-new-file",
      runs_program: "-l --paginate",
    },
    operands: diff,
  },
};

function grep(args: Arguments, { inspector }: Run): void {
  // On macOS the number is optional, so in `grep --context x file` the pattern is `x`. To ugrep, so is the separator.
  const lostPattern =
    args.values("-C --context").some((lines) => !/^\d+$/.test(lines)) || args.has("--group-separator");
  const paths = args.operands.slice(lostPattern || args.has("-e --regexp -f --file") ? 0 : 1);
  // To ugrep, `-3` is a depth to search to, from the working folder if no other is named.
  const recursive =
    args.has(`-r --recursive -R --dereference-recursive ${DIGITS}`) ||
    args.values("-d --directories").some((action) => action !== "read" && action !== "skip");
  const reach = {
    followsLinks:
      args.has("-R --dereference-recursive -S") || args.values("-d --directories").some(isFollowing),
    // Even so, ugrep opens the files of a folder that it is given.
    maxDepth: recursive ? Infinity : 1,
    skips: grepFilter(args, inspector),
  };
  for (const path of recursive ? orHere(paths) : paths) if (path !== "-") inspector.search(path, reach);
}

function isFollowing(action: string): boolean {
  return action.startsWith("de");
}

/** The last filter that matches a file decides. If none does, it is searched unless the first is an `--include`. */
function grepFilter(args: Arguments, inspector: Inspector): (entry: Descendant) => boolean {
  // To ugrep, a leading `!` or `^` turns a filter round, and so may a line of a file of them.
  const isUnsure =
    args.has("--exclude-from") ||
    args.values("--include --exclude --exclude-dir").some((glob) => /^[!^]/.test(glob));
  if (isUnsure) return ({ kind }) => kind === "symlink";
  const folders = args.values("--exclude-dir").map((pattern) => excluder(pattern.replace(/\/$/, "")));
  const files = args.named("--include --exclude").map(({ name, value = "" }) => {
    const includes = name === "--include";
    return { includes, matches: includes ? includer(value) : excluder(value) };
  });
  return ({ name, kind }) => {
    inspector.disk?.budget.spend((folders.length + files.length) / 8);
    if (kind === "directory") return folders.some((matches) => matches(name));
    const includes = files.findLast(({ matches }) => matches(name))?.includes ?? !files[0]?.includes;
    return kind === "symlink" || !includes;
  };
}

// A pattern that cannot be matched here is taken to include everything, and to exclude nothing.

function includer(pattern: string): Matcher {
  return isOrdinaryPattern(pattern) && !pattern.includes("/") ? nameMatcher(pattern) : () => true;
}

function excluder(pattern: string): Matcher {
  return isOrdinaryPattern(pattern) ? nameMatcher(pattern) : () => false;
}

/** Two folders are compared file by file, and a file is compared with its namesake in a folder. */
function diff(args: Arguments, { inspector }: Run): void {
  const paths = [...args.operands, ...args.values("--from-file --to-file")];
  const folders = paths.filter((path) => inspector.disk?.mayBeFolder(inspector.locate(path) ?? NULL_DEVICE));
  const files = paths.filter((path) => !folders.includes(path));
  readEach(paths, inspector);
  for (const file of folders.length === 1 ? files : [])
    inspector.read(childOf(folders[0] ?? "", baseName(file)));
  // These options take a missing operand for an empty folder, so one folder is enough.
  if (folders.length < 2 && !args.has("-N --new-file -P --unidirectional-new-file")) return;
  const excluded = args.values("-x --exclude").map(excluder);
  for (const folder of folders) {
    inspector.search(folder, {
      followsLinks: true,
      maxDepth: args.has("-r --recursive") ? Infinity : 1,
      skips: files.length > 0 ? undefined : ({ name }) => excluded.some((matches) => matches(name)),
    });
  }
}
