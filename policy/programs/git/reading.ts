// The subcommands of git that only look.
import type { EffectKind } from "../../effects";
import type { Inspector } from "../../inspector";
import type { Arguments } from "../options";
import { orHere } from "../program";
import { judgePrinted } from "./settings";
import { type Options, type Subcommand, subcommand } from "./subcommand";

export const DIFF: Options = {
  flag: `-p -u --patch -s --raw --patch-with-raw --patch-with-stat -U=? --unified --output-indicator-new
    --output-indicator-old --output-indicator-context --indent-heuristic --minimal --patience --histogram --anchored
    --diff-algorithm --stat --stat-width --stat-name-width --stat-graph-width --stat-count --compact-summary --numstat
    --shortstat -X=? --dirstat --dirstat-by-file --cumulative --summary --name-only --name-status --submodule
    --color-moved --color-moved-ws --word-diff --word-diff-regex --color-words --no-renames --rename-empty --check
    --ws-error-highlight --full-index --binary -B=? --break-rewrites -M=? --find-renames -C=? --find-copies
    --find-copies-harder -D --irreversible-delete -l=? --diff-filter --find-object --pickaxe-all --pickaxe-regex
    --skip-to --rotate-to -R --relative -a --text --ignore-cr-at-eol --ignore-space-at-eol -b --ignore-space-change
    -w --ignore-all-space --ignore-blank-lines --inter-hunk-context -W --function-context --exit-code --textconv
    --ignore-submodules --src-prefix --dst-prefix --no-prefix --default-prefix --line-prefix --ita-invisible-in-index
    --ita-visible-in-index --cached --staged --merge-base --no-index --ours --theirs --base -r -t -c --cc -m --root
    --combined-all-paths --no-commit-id --always --diff-merges --remerge-diff --dd`,
  text: "-S -G -I --ignore-matching-lines",
  read: "-O",
};

export const REVISIONS: Options = {
  flag: `-0 -1 -2 -3 -4 -5 -6 -7 -8 -9 -n=? --max-count --skip --since-as-filter --max-age --min-age --grep-reflog
    --all-match --invert-grep -i --regexp-ignore-case --basic-regexp -E --extended-regexp -F --fixed-strings -P
    --perl-regexp --remove-empty --merges --min-parents --max-parents --first-parent --exclude-first-parent-only --not
    --all --branches --tags --remotes --glob --exclude-hidden --reflog --alternate-refs --single-worktree
    --ignore-missing --bisect --stdin --cherry-mark --cherry-pick --left-only --right-only --cherry -g --walk-reflogs
    --merge --boundary --simplify-by-decoration --show-pulls --full-history --dense --sparse --simplify-merges
    --ancestry-path --date-order --author-date-order --topo-order --reverse --no-walk --do-walk --pretty
    --abbrev-commit --oneline --encoding --expand-tabs --notes --show-notes --show-signature --relative-date --parents
    --children --left-right --graph --show-linear-break --follow --decorate --decorate-refs --decorate-refs-exclude
    --clear-decorations --source --mailmap --use-mailmap --full-diff --log-size --count --objects --objects-edge
    --header --timestamp --disk-usage --missing --filter --object-names --commit-header --unpacked --end-of-options`,
};

export const REF_FILTERS = `--contains --no-contains --with --without --merged --no-merged --points-at -i --ignore-case
  --column --omit-empty`;

function read(...tables: (Options | string)[]): Subcommand {
  return subcommand("read", tables);
}

export const READING: Record<string, Subcommand> = {
  "log show whatchanged rev-list diff-tree diff-index diff-files": read(DIFF, REVISIONS, { text: "-L" }),
  shortlog: read(DIFF, REVISIONS, "--numbered -e --email --group"),
  "range-diff": read(DIFF, REVISIONS, "--creation-factor --dual-color"),
  diff: subcommand(diff, [DIFF, REVISIONS]),
  grep: subcommand(
    grep,
    [
      `--cached --no-index --untracked --exclude-standard --recurse-submodules --invert-match -i --ignore-case -w
      --word-regexp -a --text -I --textconv -r --recursive -E --extended-regexp -G --basic-regexp -F --fixed-strings -P
      --perl-regexp -n --line-number --column -H --full-name -l --files-with-matches --name-only -L
      --files-without-match --null -o --only-matching -c --count --break --heading -p --show-function -W
      --function-context --and --or --not --all-match -0 -1 -2 -3 -4 -5 -6 -7 -8 -9`,
      {
        text: "-e -A -B -C -m --max-depth --max-count --context --before-context --after-context --threads",
        read: "-f",
        git_program: "-O=? --open-files-in-pager",
      },
    ],
    { paths: grepPaths },
  ),
  "blame annotate": read(
    REVISIONS,
    `-b --root --show-stats -l -t -p --porcelain --line-porcelain --incremental -M=? -C=? --ignore-rev --color-lines
    --color-by-age -c --score-debug -f --show-name --show-number -s -e --show-email -w --minimal`,
    { text: "-L", read: "--contents -S --ignore-revs-file" },
  ),
  status:
    read(`-s --short -b --branch --show-stash --ahead-behind --porcelain --long --null -u=? --untracked-files
    --ignored --ignore-submodules --column --renames -M=? --find-renames`),
  "ls-files": read(
    `-c --cached -d --deleted -m --modified -o --others -i --ignored -s --stage -k --killed --directory --eol
    --empty-directory -u --unmerged --resolve-undo --exclude-per-directory --exclude-standard --full-name -t -f
    --recurse-submodules --error-unmatch --with-tree --debug --deduplicate --sparse`,
    { text: "-x", read: "-X --exclude-from" },
  ),
  "ls-tree": read("-d -r -t -l --long --name-only --name-status --object-only --full-name --full-tree"),
  "rev-parse":
    read(`--verify --short --abbrev-ref --symbolic --symbolic-full-name --all --branches --tags --remotes
    --glob --not --sq --sq-quote --default --prefix --revs-only --no-revs --flags --disambiguate --local-env-vars
    --path-format --git-dir --git-common-dir --absolute-git-dir --resolve-git-dir --git-path --show-toplevel
    --show-superproject-working-tree --shared-index-path --show-cdup --show-prefix --show-object-format
    --show-ref-format --is-inside-git-dir --is-inside-work-tree --is-bare-repository --is-shallow-repository
    --end-of-options`),
  "cat-file":
    read(`-t -s -e -p -Z --allow-unknown-type --use-mailmap --mailmap --batch --batch-check --batch-command
    --batch-all-objects --buffer --follow-symlinks --unordered --textconv --filters`),
  "describe name-rev":
    read(`--contains --debug --all --tags --long --first-parent --exact-match --candidates --match
    --always --dirty --broken --name-only --refs --stdin --annotate-stdin --undefined`),
  "merge-base": read("-a --all --octopus --independent --is-ancestor --fork-point"),
  "show-ref": read(
    "--head --heads --branches --tags -d --dereference -s --hash --verify --exists --exclude-existing",
  ),
  "show-branch":
    read(`-a --all -r --remotes --current --topo-order --date-order --sparse --more --list --merge-base
    --independent --no-name --sha1-name --topics -g=? --reflog`),
  "for-each-ref": read(REF_FILTERS, "--count -s --shell -p --perl --python --tcl --include-root-refs"),
  "check-ignore check-attr check-mailmap": read(
    "--stdin -n --non-matching --no-index -a --all --cached --source",
  ),
  "check-ref-format": read("--branch --normalize --allow-onelevel --refspec-pattern"),
  "cherry count-objects version": read("-H --human-readable --build-options"),
  "verify-commit verify-tag verify-pack show-index get-tar-commit-id": read("--raw -s --stat-only"),
  "patch-id stripspace column": read(
    "--stable --unstable --verbatim -s --strip-comments -c --comment-lines --mode",
  ),
  "merge-tree": subcommand("repository_write", [
    "--write-tree --trivial-merge --messages --name-only --allow-unrelated-histories --merge-base",
  ]),
  var: subcommand(variables, ["-l"]),
  help: read("-a --all -m --man -g --guides -c --config --aliases", { git_program: "-w --web -i --info" }),
  "fsck fsck-objects": read(
    `--unreachable --dangling --tags --root --cache --reflogs --full --connectivity-only --strict --name-objects`,
    { repository_write: "--lost-found" },
  ),
  "hash-object": read("-t=? --stdin --filters --literally", {
    repository_write: "-w",
    listed_paths: "--stdin-paths",
  }),
  archive: read("-l --list -0 -1 -2 -3 -4 -5 -6 -7 -8 -9 --worktree-attributes", {
    writing_option: "-o=",
    read: "--add-file",
    text: "--prefix --mtime",
    git_address: "--remote=",
  }),
};

/** With `--no-index` it compares whole folders, tracked or not. */
function diff(args: Arguments, inspector: Inspector): EffectKind {
  if (args.has("--no-index")) for (const path of args.operands) inspector.search(path, {});
  return "read";
}

function grepPaths(args: Arguments): string[] {
  return args.operands.slice(args.has("-e -f") ? 0 : 1);
}

function grep(args: Arguments, inspector: Inspector): EffectKind {
  if (!args.has("--no-index --untracked")) return "read";
  // A pathspec with wildcards may match at any depth.
  const roots = orHere(grepPaths(args)).map((path) => (/[*?[:]/.test(path) ? "." : path));
  for (const root of roots) inspector.search(root, { skips: ({ name }) => name === ".git" });
  return "read";
}

function variables(args: Arguments, inspector: Inspector): EffectKind {
  if (args.has("-l")) judgePrinted(inspector, () => true);
  return "read";
}
