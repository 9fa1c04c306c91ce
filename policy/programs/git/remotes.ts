// The subcommands of git that reach another repository, but for `push`.
import type { EffectKind } from "../../effects";
import type { Inspector } from "../../inspector";
import type { Arguments } from "../options";
import { MERGE, merge } from "./changing";
import { judgePrintedRemotes, repositoryAt } from "./settings";
import { byVerb, type Options, runsHooks, type Subcommand, subcommand, writesOperands } from "./subcommand";

/** A URL, `helper::address` or `host:path`. Anything else is a remote's name or a path. */
const ADDRESS = /^(?!file:\/\/)[^/]+:/;

const TRANSPORT: Options = {
  flag: "-4 --ipv4 -6 --ipv6 --tags --recurse-submodules",
  text: "--depth --shallow-since --shallow-exclude --filter --server-option",
};
const FETCH: Options = {
  flag: `--all --set-upstream -a --append --atomic -f --force -t -n -p --prune --dry-run --write-fetch-head -k --keep
    --unshallow --refetch --update-shallow --show-forced-updates --auto-gc --auto-maintenance --write-commit-graph
    --prefetch --porcelain -j=?`,
  text: "--deepen --negotiation-tip",
  discards_work: "-P --prune-tags -u --update-head-ok --refmap= --stdin",
};

const remoteVerb = byVerb({
  " show get-url": "read",
  "update prune": "repository_write",
  "add set-url rename remove rm set-branches set-head": "git_setting",
});
const submoduleVerb = byVerb({
  " status summary": "read",
  update: "repository_write",
  foreach: "git_program",
  deinit: "discards_work",
  "add init sync set-url set-branch absorbgitdirs": "git_setting",
});

export const REMOTES: Record<string, Subcommand> = {
  fetch: subcommand(fetch, [TRANSPORT, FETCH, "-m --multiple", { text: "--jobs" }]),
  pull: subcommand(
    (args, inspector) => (fetch(args, inspector) === "discards_work" ? "discards_work" : merge(args)),
    [TRANSPORT, FETCH, MERGE, "-r=? --rebase --jobs"],
    runsHooks,
  ),
  "ls-remote": subcommand(listRemote, [
    "-t --tags -b --branches --heads --refs --get-url --exit-code --symref",
  ]),
  "request-pull": subcommand(
    ({ operands }, inspector) => {
      judgePrintedRemotes(operands.slice(1, 2), inspector);
      return reach(operands.slice(1, 2), inspector);
    },
    ["-p"],
  ),
  remote: subcommand(remote, [
    "-n --dry-run -p --prune --push --all -f --fetch --tags -a --auto -d --delete --add",
    { text: "-t -m" },
  ]),
  clone: subcommand(
    clone,
    [
      TRANSPORT,
      `-n --checkout --bare --mirror -l --local --hardlinks -s --shared --dissociate --single-branch --sparse
      --shallow-submodules --reject-shallow --recursive`,
      {
        text: "-b --branch -o --origin -j --jobs --revision",
        read: "--reference --reference-if-able",
        write: "--separate-git-dir",
        git_program: "-u= --template=",
        git_setting: "-c= --config=",
        git_address: "--bundle-uri=",
      },
    ],
    { ...writesOperands, ...runsHooks },
  ),
  submodule: subcommand(
    submodule,
    [
      "--recursive --cached --files --remote --checkout --merge --rebase -N --fetch --all --single-branch",
      // `--init` takes its addresses from `.gitmodules`, which the agent can write.
      { text: "--depth -j --jobs -b --branch --name", discards_work: "-f --force", git_setting: "--init" },
    ],
    runsHooks,
  ),
  [`fetch-pack http-fetch send-email imap-send daemon instaweb remote-http remote-https remote-ftp remote-ftps`]:
    subcommand("git_address"),
};

/** Judges reaching these remotes. A bare name is one, and so is an address that the settings give to one. */
function reach(remotes: string[], inspector: Inspector): "read" {
  inspector.note("remote_access", remotes.find((name) => !ADDRESS.test(name)) ?? "a remote");
  for (const address of remotes.filter((name) => ADDRESS.test(name))) {
    const settings = repositoryAt(inspector)?.settings ?? [];
    const isRemote = settings.some(({ key, value }) => /^remote\..*\.url$/.test(key) && value === address);
    if (!isRemote) inspector.note("git_address", withoutPassword(address));
  }
  return "read";
}

export function withoutPassword(address: string): string {
  return address.replace(/:\/\/[^/@]*@/, "://");
}

function fetch(args: Arguments, inspector: Inspector): EffectKind {
  const remotes = args.has("-m --multiple") ? args.operands : args.operands.slice(0, 1);
  reach(remotes, inspector);
  const refspecs = args.operands.slice(remotes.length);
  const isForced = args.has("-f --force");
  const overwritesTags = isForced && (args.has("-t --tags") || refspecs.includes("tag"));
  const loses = (refspec: string): boolean => {
    const target = refspec.split(":")[1];
    if (!target || /^(refs\/)?remotes\//.test(target)) return false;
    // Only branches and tags are safe from a fetch that is not forced.
    const isGuarded = !target.startsWith("refs/") || /^refs\/(heads|tags|pull)\//.test(target);
    return (
      isForced || refspec.startsWith("+") || !isGuarded || (args.has("-p --prune") && target.includes("*"))
    );
  };
  return overwritesTags || refspecs.some(loses) ? "discards_work" : "repository_write";
}

/** With no remote named, it prints the address of the one that it chose. */
function listRemote(args: Arguments, inspector: Inspector): EffectKind {
  const remotes = args.operands.slice(0, 1);
  if (args.has("--get-url") || remotes.length === 0) judgePrintedRemotes(remotes, inspector);
  return args.has("--get-url") ? "read" : reach(remotes, inspector);
}

function remote(args: Arguments, inspector: Inspector): EffectKind {
  const [verb = "", ...names] = args.operands;
  const lists = verb === "" || verb === "show";
  if (verb === "get-url" || (lists && (names.length > 0 || args.has("-v --verbose"))))
    judgePrintedRemotes(names, inspector);
  if (verb === "update" || verb === "prune" || (verb === "show" && names.length > 0)) reach(names, inspector);
  return remoteVerb(args);
}

function clone(args: Arguments, inspector: Inspector): EffectKind {
  const [source = ""] = args.operands;
  if (args.has("--recursive --recurse-submodules")) inspector.note("git_address", "its submodules");
  if (ADDRESS.test(source)) reach([source], inspector);
  return "repository_write";
}

function submodule(args: Arguments, inspector: Inspector): EffectKind {
  const [verb, ...rest] = args.operands;
  if (verb === "add" || verb === "update") reach(verb === "add" ? rest.slice(0, 1) : [], inspector);
  return submoduleVerb(args);
}
