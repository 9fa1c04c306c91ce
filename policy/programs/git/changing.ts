// The subcommands of git that change the index, the working tree or the current branch.
import type { EffectKind } from "../../effects";
import type { Inspector } from "../../inspector";
import type { Arguments } from "../options";
import { DIFF, REVISIONS } from "./reading";
import {
  byVerb,
  keepsFiles,
  MESSAGE,
  noPaths,
  type Options,
  runsHooks,
  type Subcommand,
  subcommand,
  writesOperands,
} from "./subcommand";

export const SIGNING = "-S=? --gpg-sign";
/** Leaving or skipping a step resets the working tree, with every edit made since it stopped. */
export const SEQUENCE: Options = {
  flag: "--continue --quit --rerere-autoupdate",
  discards_work: "--abort --skip",
};
export const MERGE: Options = {
  flag: `${SIGNING} -n --stat --summary --log --squash -e --edit --cleanup --ff --ff-only --verify --verify-signatures
    --allow-unrelated-histories --autostash --signoff`,
  text: "-s --strategy -X --strategy-option",
};
const SWITCHING = `--guess --recurse-submodules -m --merge --conflict -d --detach -t=? --track --overwrite-ignore
  --ignore-other-worktrees`;

export const CHANGING: Record<string, Subcommand> = {
  "add stage": subcommand(
    "repository_write",
    [
      `-n --dry-run -i --interactive -p --patch -u --update --renormalize -N --intent-to-add -A --all --ignore-removal
      --refresh --ignore-errors --ignore-missing --sparse --chmod --warn-embedded-repo`,
      { forced_add: "-f --force" },
    ],
    keepsFiles,
  ),
  commit: subcommand(
    "repository_write",
    [
      MESSAGE,
      SIGNING,
      `-a --all -s --signoff -e --edit --cleanup --status -i --include --interactive -p --patch -o --only -n --verify
      --dry-run --short --branch --porcelain --long --amend --reset-author --post-rewrite -u=? --untracked-files
      --allow-empty --allow-empty-message`,
      { text: "-c -C --reedit-message --reuse-message --fixup --squash", read: "-t --template" },
    ],
    { ...keepsFiles, ...runsHooks },
  ),
  merge: subcommand(merge, [MESSAGE, MERGE, SEQUENCE, "--into-name --overwrite-ignore"], runsHooks),
  "cherry-pick revert": subcommand(
    merge,
    [
      SEQUENCE,
      SIGNING,
      `-n -e --edit --cleanup -s --signoff -x -m=? --mainline --ff --allow-empty --allow-empty-message --empty
      --keep-redundant-commits --reference`,
      { text: "--strategy -X --strategy-option" },
    ],
    runsHooks,
  ),
  rebase: subcommand(
    merge,
    [
      MERGE,
      SEQUENCE,
      `--onto --keep-base --committer-date-is-author-date --reset-author-date --ignore-date --ignore-whitespace
      --whitespace -f --force-rebase --edit-todo --show-current-patch --apply -m --merge -i --interactive --empty
      --keep-empty --autosquash --update-refs -r=? --rebase-merges --fork-point --root --reapply-cherry-picks`,
      { git_program: "-x=" },
    ],
    runsHooks,
  ),
  "mv rm": subcommand(
    "repository_write",
    ["-n --dry-run -k -r --cached --ignore-unmatch --sparse", { discards_work: "-f --force" }],
    writesOperands,
  ),
  "merge-file": subcommand(
    (args) => (args.has("-p --stdout") ? "read" : "discards_work"),
    ["-p --stdout --diff3 --zdiff3 --ours --theirs --union --marker-size", { text: "-L" }],
    writesOperands,
  ),
  stash: subcommand(
    byVerb({
      "list show": "read",
      "drop clear": "discards_work",
      " push save pop apply branch create store": "repository_write",
    }),
    [
      // It takes the options of `diff` and `log` too, but some of their letters mean other things here.
      {
        flag: `${DIFF.flag} ${REVISIONS.flag} -S -k --keep-index --include-untracked --only-untracked --index`,
      },
      // `--all` stores the ignored files, secrets among them.
      { text: "-m --message", forced_add: "-a --all" },
    ],
    { paths: ({ operands }) => (operands[0] === "save" ? [] : operands) },
  ),
  bisect: subcommand(
    byVerb({
      "log terms": "read",
      "run visualize view": "git_program",
      "start good bad new old skip reset next replay": "repository_write",
    }),
    ["--term-new --term-bad --term-old --term-good --no-checkout --first-parent"],
    runsHooks,
  ),
  reset: subcommand("repository_write", [
    "--mixed --soft --keep --refresh -p --patch -N --intent-to-add",
    { discards_work: "--hard --merge" },
  ]),
  clean: subcommand(
    (args) => (args.has("-n --dry-run") && !args.has("--no-dry-run") ? "read" : "discards_work"),
    ["-n --dry-run --no-dry-run -f --force -d -x -X -i --interactive", { text: "-e" }],
  ),
  checkout: subcommand(
    checkout,
    [
      SWITCHING,
      "--overlay -l",
      { text: "-b --orphan", discards_work: "-B= -f --force -p --patch -2 --ours -3 --theirs" },
    ],
    runsHooks,
  ),
  switch: subcommand(
    "repository_write",
    [
      SWITCHING,
      { text: "-c --create --orphan", discards_work: "-f --force --discard-changes -C= --force-create=" },
    ],
    { ...noPaths, ...runsHooks },
  ),
  restore: subcommand(
    restore,
    [
      "-S --staged -W --worktree --ignore-unmerged --overlay -m --merge --conflict --ours --theirs -p --patch",
      { text: "-s --source" },
    ],
    runsHooks,
  ),
  "update-index": subcommand("repository_write", [
    `--refresh --really-refresh --remove --force-remove --chmod --assume-unchanged --skip-worktree --ignore-submodules
    --ignore-missing --unmerged --unresolve -g --again --add`,
    { listed_paths: "--stdin" },
  ]),
  "read-tree checkout-index": subcommand("discards_work", [
    "-a --all -f --force -u -m -i --reset --empty",
    { write: "--prefix --index-output" },
  ]),
  "sparse-checkout": subcommand(byVerb({ list: "read", "init set add reapply disable": "git_setting" }), [
    "--cone --sparse-index",
  ]),
  rerere: subcommand(byVerb({ "status diff remaining": "read", "clear forget gc": "discards_work" })),
};

/** A strategy that is not built in is a program, `git-merge-NAME`. */
export function merge(args: Arguments): EffectKind {
  const isBuiltIn = (strategy: string): boolean =>
    /^(ort|recursive|resolve|octopus|ours|subtree)$/.test(strategy);
  return args.values("-s --strategy").every(isBuiltIn) ? "repository_write" : "git_program";
}

/** Given paths, it overwrites their changes. Given only a branch, it refuses to. */
function checkout(args: Arguments, inspector: Inspector): EffectKind {
  const { operands, beforeDashes } = args;
  const [first = ""] = operands;
  const real = inspector.locate(first);
  const isPath =
    /^[.:/]|[*?[]/.test(first) ||
    (real === null ? /\.[a-z]+$|\/$/i.test(first) : inspector.disk?.mayExist(real));
  const paths = operands.slice(beforeDashes ?? (first !== "" && isPath ? 0 : 1));
  for (const path of paths) inspector.judgeName(path, "write");
  return paths.length > 0 ? "discards_work" : "repository_write";
}

function restore(args: Arguments, inspector: Inspector): EffectKind {
  if (args.has("-S --staged") && !args.has("-W --worktree")) return "repository_write";
  for (const path of args.operands) inspector.judgeName(path, "write");
  return "discards_work";
}
