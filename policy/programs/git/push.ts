import { type Inspector, UNKNOWN } from "../../inspector";
import { mention } from "../mentions";
import { Arguments, type Syntax } from "../options";
import { withoutPassword } from "./remotes";
import { repositoryAt } from "./settings";

const PUSH: Syntax = {
  options: {
    flag: `-u --set-upstream -v --verbose -q --quiet -n --dry-run --progress --no-progress --porcelain
      --no-verify --verify --atomic --no-force-with-lease --no-follow-tags -4 -6`,
    forced_push: "-f --force --force-with-lease --force-if-includes --mirror",
    deleting_push: "-d --delete --prune",
    unclear_push: "--all --branches --tags --follow-tags --repo= -o= --push-option= --recurse-submodules=",
    git_program: "--receive-pack= --exec=",
  },
};

const USUAL_DEFAULT_BRANCHES = ["main", "master"];
const PLAIN_REMOTE = /^\w[\w.-]*$/;
const isPlainBranch = (name: string): boolean =>
  /^(?!(HEAD|refs\/.*|tags\/.*|remotes\/.*)$)[\p{L}\p{N}_][\p{L}\p{N}_./+#=@-]*$/iu.test(name);

/** Notes where a `git push` goes, and all that keeps it from being a plain push of a side branch. */
export function judgePush(words: string[], inspector: Inspector): void {
  const args = new Arguments(words, PUSH);
  for (const { name, role } of args.options) {
    if (role === "unlisted" || role === "unknown_option") inspector.note("unclear_push", name);
    else if (role !== "flag" && role !== "text") inspector.note(role, name);
  }
  const [remote, ...refspecs] = args.operands;
  if (remote !== undefined && !PLAIN_REMOTE.test(remote)) {
    inspector.note("unclear_push", remote);
    mention(remote.replace(/^file:\/\//, ""), inspector);
  }
  // Which branch goes where is then up to git's settings, and to whatever is checked out by that time.
  if (refspecs.length === 0) inspector.note("unclear_push", "no branch is named");
  const branches = refspecs.map((refspec) => judgeRefspec(refspec, remote ?? "", inspector));
  const pushed = branches.length > 0 ? branches.join(", ") : currentBranch(inspector);
  inspector.note("push", `${pushed} to ${withoutPassword(remote ?? "its usual remote")}`);
}

function judgeRefspec(refspec: string, remote: string, inspector: Inspector): string {
  if (refspec.startsWith("+")) inspector.note("forced_push", refspec);
  if (/^\+?:./.test(refspec)) inspector.note("deleting_push", refspec);
  const branch = refspec.replace(/^\+?(.*:)?((refs\/)?heads\/)?/s, "");
  const defaults = [
    ...USUAL_DEFAULT_BRANCHES,
    repositoryAt(inspector)?.branchAt(`refs/remotes/${remote}/HEAD`)?.toLowerCase(),
  ];
  if (defaults.includes(branch.toLowerCase())) inspector.note("default_branch_push", branch);
  else if (!isPlainBranch(branch) || refspec.includes(UNKNOWN)) inspector.note("unclear_push", refspec);
  return branch === "HEAD" || branch === "@" ? currentBranch(inspector) : branch;
}

function currentBranch(inspector: Inspector): string {
  const branch = repositoryAt(inspector)?.branchAt("HEAD");
  return branch ? `the current branch (now ${branch})` : "the current branch";
}
