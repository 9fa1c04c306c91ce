import type { Descendant } from "../paths/descend";
import { baseName, childOf } from "../paths/names";
import { isOrdinaryPattern, type Matcher, nameMatcher } from "../paths/wildcard";
import { NULL_DEVICE, type Inspector } from "../inspector";
import type { Arguments } from "./options";
import { type Family, orHere, readEach, type Run } from "./program";

export const SEARCH: Family = {
  "grep egrep fgrep": {
    options: {
      text: `-e --regexp -m --max-count -A --after-context -B --before-context -C --context -d --directories
        -D --devices -X --label --include --exclude --exclude-dir --binary-files --group-separator`,
      read: "-f --file --exclude-from",
      flag: "--recursive --dereference-recursive --binary --files-with-matches --files-without-match",
    },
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
  // On macOS the number is optional, so in `grep --context x file` the pattern is `x`.
  const lostPattern = args.values("-C --context").some((lines) => !/^\d+$/.test(lines));
  const paths = args.operands.slice(lostPattern || args.has("-e --regexp -f --file") ? 0 : 1);
  const followsLinks = args.has("-R --dereference-recursive -S");
  const recursive =
    args.has("-r --recursive -R --dereference-recursive") ||
    args.values("-d --directories").some((action) => action.startsWith("rec"));
  if (!recursive) return readEach(paths, inspector);
  const reach = { followsLinks, skips: grepFilter(args, inspector) };
  for (const path of orHere(paths)) if (path !== "-") inspector.search(path, reach);
}

/** The last filter that matches a file decides. If none does, it is searched unless the first is an `--include`. */
function grepFilter(args: Arguments, inspector: Inspector): (entry: Descendant) => boolean {
  const folders = args.values("--exclude-dir").map((pattern) => excluder(pattern.replace(/\/$/, "")));
  const files = args.named("--include --exclude --exclude-from").map(({ name, value = "" }) => {
    if (name === "--include") return { includes: true, matches: includer(value) };
    return { includes: false, matches: name === "--exclude" ? excluder(value) : () => false };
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
