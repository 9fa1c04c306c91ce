// The subcommands of git that keep refs, worktrees and the store of objects.
import type { EffectKind } from "../../effects";
import type { Arguments } from "../options";
import { SIGNING } from "./changing";
import { DIFF, REF_FILTERS, REVISIONS } from "./reading";
import {
  byVerb,
  keepsFiles,
  MESSAGE,
  noPaths,
  runsHooks,
  type Subcommand,
  subcommand,
  writesOperands,
} from "./subcommand";

const LISTS_REFS = "-l --list --contains --no-contains --merged --no-merged --points-at";
const NAMES_REFS = { ...noPaths, ...keepsFiles };

export const REFS: Record<string, Subcommand> = {
  branch: subcommand(
    branch,
    [
      REF_FILTERS,
      `-l --list -a --all -r --remotes --show-current -d --delete -D -m --move -M -c --copy -C -f --force -t=? --track
      --unset-upstream --create-reflog`,
      { text: "-u --set-upstream-to", git_program: "--edit-description" },
    ],
    NAMES_REFS,
  ),
  tag: subcommand(
    tag,
    [
      MESSAGE,
      REF_FILTERS,
      "-l --list -n=? --verify -a --annotate -e --edit -s --sign --cleanup --create-reflog -d --delete -f --force",
      { text: "-u --local-user" },
    ],
    NAMES_REFS,
  ),
  "symbolic-ref": subcommand(symbolicRef, ["-d --delete --short --recurse", { text: "-m" }]),
  "update-ref": subcommand("discards_work", ["-d --stdin --deref --create-reflog", { text: "-m" }]),
  reflog: subcommand(byVerb({ "expire delete drop": "discards_work", write: "repository_write" }, "read"), [
    DIFF,
    REVISIONS,
    "--expire --expire-unreachable --rewrite --updateref --stale-fix --dry-run",
  ]),
  notes: subcommand(
    byVerb({
      " list show get-ref": "read",
      "add append copy merge": "repository_write",
      "remove prune edit": "discards_work",
    }),
    [MESSAGE, "--allow-empty", { text: "--ref -c -C", discards_work: "-f --force" }],
  ),
  replace: subcommand(
    (args) => (args.operands.length === 0 || args.has("-l --list") ? "read" : "repository_write"),
    ["-l --list -g --graft", { discards_work: "-d --delete -f --force" }],
  ),
  worktree: subcommand(
    worktree,
    [
      `-f --force -d --detach --checkout --lock --track --guess-remote --orphan --porcelain -n --dry-run`,
      { text: "-b --reason --expire", discards_work: "-B=" },
    ],
    {
      // The second operand of `add` is a commit.
      paths: ({ operands }) => operands.slice(1, operands[0] === "add" ? 2 : undefined),
      ...writesOperands,
      ...runsHooks,
    },
  ),
  "init init-db": subcommand(
    "repository_write",
    [
      "--bare --shared",
      {
        text: "-b --initial-branch --object-format",
        git_program: "--template=",
        write: "--separate-git-dir",
      },
    ],
    writesOperands,
  ),

  "commit-tree": subcommand("repository_write", [MESSAGE, SIGNING, { text: "-p" }]),
  "write-tree mktree mktag pack-refs prune-packed update-server-info": subcommand("repository_write", [
    "--all --prune --missing-ok --prefix --missing --batch -n --dry-run",
  ]),
  "commit-graph multi-pack-index": subcommand(byVerb({ verify: "read", write: "repository_write" }), [
    "--reachable --changed-paths --split --append",
  ]),
  bundle: subcommand(
    byVerb({ "verify list-heads": "read", "create unbundle": "repository_write" }),
    [REVISIONS],
    { paths: ({ operands }) => operands.slice(1, 2), ...writesOperands },
  ),
  "fast-export": subcommand("read", [
    REVISIONS,
    "--signed-tags --no-data --full-tree --anonymize -M -C",
    { write: "--export-marks", read: "--import-marks --import-marks-if-exists" },
  ]),
  gc: subcommand("repository_write", [
    "--aggressive --auto --cruft --no-prune",
    { discards_work: "--prune" },
  ]),
  // With `-a`, deleting the old packs drops whatever only they held.
  repack: subcommand(
    (args) => (args.has("-a") && args.has("-d") ? "discards_work" : "repository_write"),
    ["-a -A -d -f -F -l -b -k --window --depth --threads"],
  ),
  prune: subcommand("discards_work", ["-n --dry-run --expire"]),
  "filter-branch filter-repo fast-import": subcommand("discards_work"),
  "credential credential-store credential-cache": subcommand("credentials"),
};

function branch(args: Arguments): EffectKind {
  if (args.has("-D -M -C -f --force")) return "discards_work";
  const changes = args.options.some(({ name }) =>
    /^-([dmcut]|-(del|mov|cop|set-|unset|edit|track).*)$/.test(name),
  );
  return (args.operands.length === 0 || args.has(LISTS_REFS)) && !changes ? "read" : "repository_write";
}

/** A tag has no reflog, so one that is deleted or moved is gone. */
function tag(args: Arguments): EffectKind {
  if (args.has("-d --delete -f --force")) return "discards_work";
  return args.operands.length === 0 || args.has(`${LISTS_REFS} -n -v --verify`) ? "read" : "repository_write";
}

/** Any name but `HEAD` may be a branch, which would lose its commits. */
function symbolicRef(args: Arguments): EffectKind {
  if (args.has("-d --delete")) return "discards_work";
  if (args.operands.length < 2) return "read";
  return args.operands[0] === "HEAD" ? "repository_write" : "discards_work";
}

const worktreeVerb = byVerb({ list: "read", "add remove move lock unlock prune repair": "repository_write" });

function worktree(args: Arguments): EffectKind {
  return args.operands[0] === "remove" && args.has("-f --force") ? "discards_work" : worktreeVerb(args);
}
