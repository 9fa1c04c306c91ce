import type { EffectKind } from "../../effects";
import type { Inspector } from "../../inspector";
import {
  branch,
  checkout,
  config,
  diff,
  grep,
  grepPaths,
  merge,
  restore,
  tag,
  worktree,
} from "./effects";
import type { Arguments, Syntax } from "../options";
import { byName } from "../program";

export interface Subcommand extends Syntax {
  /** Its effect on the repository: `read` for none. */
  does: EffectKind | ((args: Arguments, inspector: Inspector) => EffectKind);
  /** The operands that may be paths. By default all of them may. */
  paths?: (args: Arguments) => string[];
  writesOperands?: true;
  mayRemoveFiles?: false;
}

type Options = NonNullable<Syntax["options"]>;

const EVERYWHERE: Options = {
  // Listed so that they are not taken for abbreviations.
  flag: "--commit --path",
  text: "--format --grep --author --committer --since --until --after --before --date --sort --exclude",
  writing_option: "--output=",
  runs_program: "--ext-diff",
  listed_paths: "--pathspec-from-file=",
  git_program: "--upload-pack= --receive-pack= --exec=",
};
const MESSAGE: Options = { text: "-m --message --trailer", read: "-F --file" };
const HISTORY: Options = {
  flag: "--pretty --word-diff --color-words --no-index --word-diff-regex --src-prefix --dst-prefix",
  text: "-S -G -L -I --ignore-matching-lines",
  read: "-O",
};
const STRATEGY = "--strategy -X --strategy-option";
const REFS: Options = { flag: "--list --delete --force --move --copy --verify" };

function subcommand(does: Subcommand["does"], own: Options = {}, more: Partial<Subcommand> = {}): Subcommand {
  const options = { ...EVERYWHERE };
  for (const [role, names] of Object.entries(own) as [keyof Options, string][]) {
    options[role] = `${options[role] ?? ""} ${names}`;
  }
  return { does, options, ...more };
}

/** For a subcommand whose first operand is a verb: the effect of each verb, and of `""` for none. */
function byVerb(
  verbs: Record<string, EffectKind>,
  otherwise: EffectKind = "repository_write",
): (args: Arguments) => EffectKind {
  const table = byName(verbs);
  return ({ operands }) => table.get(operands[0] ?? "") ?? otherwise;
}

const noPaths = { paths: () => [] };
const keepsFiles = { mayRemoveFiles: false } as const;

/** An alias or a `git-…` program from the `PATH` could do anything. */
export const OTHER_SUBCOMMAND = subcommand("git_program");

export const SUBCOMMANDS = byName<Subcommand>({
  "log show whatchanged shortlog rev-list diff-tree diff-index diff-files range-diff": subcommand(
    "read",
    HISTORY,
  ),
  diff: subcommand(diff, HISTORY),
  grep: subcommand(
    grep,
    {
      text: "-e -A -B -C -m --max-depth --max-count --context",
      read: "-f",
      flag: "--no-index --untracked",
      git_program: "-O --open-files-in-pager",
    },
    { paths: grepPaths },
  ),
  "blame annotate": subcommand("read", { text: "-L", read: "--contents -S --ignore-revs-file" }),
  "ls-files": subcommand("read", { text: "-x", read: "-X --exclude-from" }),
  "status rev-parse ls-tree cat-file describe name-rev merge-base show-ref show-branch for-each-ref cherry":
    subcommand("read"),
  "check-ignore check-attr check-ref-format check-mailmap count-objects var version verify-commit verify-tag":
    subcommand("read"),
  "verify-pack patch-id stripspace ls-remote request-pull": subcommand("read"),
  help: subcommand("read", { git_program: "-w --web -i --info" }),
  fsck: subcommand("read", { repository_write: "--lost-found" }),
  "hash-object": subcommand("read", { repository_write: "-w", listed_paths: "--stdin-paths" }),
  archive: subcommand("read", { writing_option: "-o=", read: "--add-file", text: "--prefix" }),

  "add stage": subcommand("repository_write", { forced_add: "-f --force" }, keepsFiles),
  commit: subcommand(
    "repository_write",
    { text: `${MESSAGE.text} -c -C --fixup --squash`, read: `${MESSAGE.read} -t --template` },
    keepsFiles,
  ),
  "commit-tree": subcommand("repository_write", MESSAGE),
  merge: subcommand(merge, { ...MESSAGE, text: `${MESSAGE.text} -s ${STRATEGY}` }),
  pull: subcommand(merge, { text: `-s ${STRATEGY}` }),
  "cherry-pick revert": subcommand(merge, { text: STRATEGY }),
  "fetch update-index write-tree mktree mktag repack pack-refs rerere replace":
    subcommand("repository_write"),
  "sparse-checkout commit-graph merge-tree fast-export interpret-trailers mailinfo":
    subcommand("repository_write"),
  "apply am": subcommand("repository_write", { unknown_option: "--unsafe-paths", write: "--directory" }),
  "format-patch": subcommand("repository_write", { write: "-o --output-directory" }),
  "mv rm": subcommand("repository_write", { discards_work: "-f --force" }, { writesOperands: true }),
  "merge-file bundle": subcommand("repository_write", {}, { writesOperands: true }),
  "init clone": subcommand(
    "repository_write",
    {
      text: "-b --branch -o",
      git_program: "-u= --template=",
      git_setting: "-c= --config=",
      write: "--separate-git-dir",
    },
    { writesOperands: true },
  ),
  rebase: subcommand(merge, { text: `-s ${STRATEGY}`, git_program: "-x=" }),

  branch: subcommand(branch, { ...REFS, git_program: "--edit-description" }, { ...noPaths, ...keepsFiles }),
  tag: subcommand(tag, { ...MESSAGE, flag: REFS.flag }, { ...noPaths, ...keepsFiles }),
  config: subcommand(
    config,
    {
      text: "-f --file --blob --type --default --comment",
      flag: "--get --list --edit --unset --remove-section",
    },
    { paths: (args) => args.values("--blob") },
  ),
  "symbolic-ref": subcommand(
    (args) => (args.operands.length > 1 || args.has("-d --delete") ? "repository_write" : "read"),
    {
      flag: "--delete",
    },
  ),
  remote: subcommand(
    byVerb({ " show get-url": "read", "add set-url rename remove rm set-branches set-head": "git_setting" }),
  ),
  stash: subcommand(byVerb({ "list show": "read", "drop clear": "discards_work" }), MESSAGE, {
    paths: ({ operands }) => (operands[0] === "save" ? [] : operands),
  }),
  notes: subcommand(byVerb({ " list show": "read" }), MESSAGE),
  reflog: subcommand(byVerb({ "expire delete drop": "discards_work", write: "repository_write" }, "read")),
  bisect: subcommand(byVerb({ log: "read", "run visualize view": "git_program" })),
  submodule: subcommand(
    byVerb({ " status summary": "read", foreach: "git_program", deinit: "discards_work" }),
    { discards_work: "-f --force" },
  ),
  worktree: subcommand(
    worktree,
    { text: "-b -B --reason", flag: "--force" },
    {
      paths: ({ operands }) => operands.slice(1),
      writesOperands: true,
    },
  ),

  reset: subcommand("repository_write", { discards_work: "--hard --merge" }),
  clean: subcommand(
    (args) => (args.has("-n --dry-run") && !args.has("--no-dry-run") ? "read" : "discards_work"),
    {
      text: "-e",
      flag: "--dry-run --no-dry-run",
    },
  ),
  checkout: subcommand(checkout, {
    text: "-b --orphan",
    discards_work: "-B= -f --force -p --patch --ours --theirs",
  }),
  switch: subcommand(
    "repository_write",
    { discards_work: "-f --force --discard-changes -C= --force-create=" },
    noPaths,
  ),
  restore: subcommand(restore, { text: "-s --source", flag: "--staged --worktree" }),
  gc: subcommand("repository_write", { discards_work: "--prune" }),
  "update-ref": subcommand("repository_write", { discards_work: "-d --stdin", text: "-m" }),
  "prune read-tree checkout-index": subcommand("discards_work", { write: "--prefix --index-output" }),
});
