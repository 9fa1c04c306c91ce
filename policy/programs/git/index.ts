import { expandGlob } from "../../paths/glob";
import { baseName, childOf, isWithin, parentOf } from "../../paths/names";
import { hasWildcard, isOrdinaryPattern, nameMatcher } from "../../paths/wildcard";
import type { Inspector } from "../../inspector";
import { mention } from "../mentions";
import type { Arguments, Syntax } from "../options";
import { byName, readArguments, type Run } from "../program";
import { CHANGING } from "./changing";
import { PATCHES } from "./patches";
import { judgePush } from "./push";
import { READING } from "./reading";
import { REFS } from "./refs";
import { REMOTES } from "./remotes";
import { CONFIG, repositoryAt } from "./settings";
import { subcommand } from "./subcommand";

const SUBCOMMANDS = byName(READING, CHANGING, REFS, PATCHES, REMOTES, { config: CONFIG });
/** An alias or a `git-…` program from the `PATH` could do anything. */
const OTHER_SUBCOMMAND = subcommand("git_program");
/** These options make a command harmless, so that taking one back does not. */
const NEGATES_A_GUARD =
  /^--no-(staged|cached|dry-run|check|stat|numstat|summary|stdout|list|get|show-current)/;
/** The hooks that any change to the repository may run. */
const RARE_HOOKS = ["reference-transaction", "post-index-change"];

const GLOBAL: Syntax = {
  options: {
    flag: `-p --paginate -P --no-pager --no-optional-locks --no-replace-objects --no-lazy-fetch --no-advice
      --literal-pathspecs --glob-pathspecs --noglob-pathspecs --icase-pathspecs -v --version -h --help
      --html-path --man-path --info-path`,
    text: "-C --git-dir --work-tree --namespace --attr-source",
    git_setting: "-c= --config-env= --bare",
    git_program: "--exec-path",
  },
  strict: true,
  exact: true,
  stopsAtOperand: true,
};

const TAKES_ANY_TEXT = new Set(["commit", "tag", "grep"]);

/** Other ways to send commits to a remote. */
const OTHER_PUSH = /^((send-pack|http-push)( |$)|(subtree|lfs|svn) (.* )?(push|dcommit)( |$))/;

export function git([, ...words]: string[], run: Run): void {
  const global = readArguments(words, GLOBAL, run.inspector);
  const inspector = global.values("-C").reduce(enter, run.inspector);
  inspector.read(".");
  if (folderHolding("HEAD", inspector) !== null)
    inspector.note("git_program", "the settings of a bare repository");
  for (const path of global.values("--git-dir")) judgeGitFolder(path, inspector);
  for (const path of global.values("--work-tree")) enter(inspector, path);

  const [name, ...rest] = global.operands;
  if (name === undefined) return;
  if (name === "push") {
    judgeHooks(["pre-push", ...RARE_HOOKS], name, inspector);
    return judgePush(rest, inspector);
  }
  if (
    OTHER_PUSH.test(global.operands.join(" ")) ||
    global.values("-c").some((setting) => /^alias\..*push/is.test(setting))
  ) {
    inspector.note("unclear_push", `git ${name}`);
    inspector.note("push", `with git ${name}`);
  }
  judgeSubcommand(name, rest, inspector);
}

function judgeSubcommand(name: string, rest: string[], inspector: Inspector): void {
  const known = SUBCOMMANDS.get(name) ?? OTHER_SUBCOMMAND;
  const args = readArguments(rest, known, inspector);
  const { does, paths = (all) => all.operands } = known;
  const effect = typeof does === "function" ? does(args, inspector) : does;
  if (effect !== "read") {
    const telling = effect === "discards_work" || effect === "unknown_git_usage" ? tellingWords(rest) : [];
    inspector.note(effect, ["git", name, ...telling].join(" "));
    if (effect === "git_setting") inspector.note("needs_outside", `git ${name}`);
    if (inspector.disk && known.mayRemoveFiles !== false) inspector.disk.mayHaveLostFiles = true;
  }
  if (effect !== "read" && known.runsHooks) inspector.note("git_hook", `git ${name}`);
  else judgeHooks(effect === "read" ? [] : RARE_HOOKS, name, inspector);
  if (known !== OTHER_SUBCOMMAND) judgeUnlistedOptions(args, inspector);
  for (const operand of paths(args)) judgeOperand(operand, known.writesOperands === true, inspector);
  // `-L 1,5:file` names a file too.
  for (const range of args.values("-L"))
    if (range.includes(":")) mention(range.slice(range.lastIndexOf(":") + 1), inspector);
  for (const word of rest) if (word.startsWith("ext::")) inspector.note("git_program", "ext::");
  if (!TAKES_ANY_TEXT.has(name)) judgeValuesAsOptions(args, inspector);
}

/** Notes whether git would run the workspace's code: one of these hooks, or what an inner repository's settings name. */
function judgeHooks(hooks: string[], name: string, inspector: Inspector): void {
  if (!inspector.disk) return hooks.length > 0 ? inspector.note("git_hook", `git ${name}`) : undefined;
  if (liesInOtherRepository(inspector) || hooks.some((hook) => repositoryAt(inspector)?.hasHook(hook)))
    inspector.note("git_hook", `git ${name}`);
}

function judgeUnlistedOptions(args: Arguments, inspector: Inspector): void {
  for (const { name, role } of args.options) {
    if (role !== "unlisted") continue;
    const isNegation = name.startsWith("--no-") && args.isListed(`--${name.slice(5)}`);
    if (!isNegation || NEGATES_A_GUARD.test(name)) inspector.note("unknown_git_usage", name);
  }
}

/** The options and the verb, or else the first path, which is what a house command has to name. */
function tellingWords(words: string[]): string[] {
  const telling = words.filter((word) => /^(-|(drop|clear|expire|delete|deinit|remove)$)/.test(word));
  return telling.length > 0 ? telling : words.slice(0, 1);
}

/** Subcommands hand options on to one another, so an option listed as taking a value may take none after all. */
function judgeValuesAsOptions({ options }: Arguments, inspector: Inspector): void {
  for (const { name, value = "" } of options) {
    if (/^(--grep|-[SG])$/.test(name)) continue;
    if (/^--output(=|$)/.test(value)) inspector.note("writing_option", "--output");
    if (value === "--ext-diff") inspector.note("runs_program", value);
  }
}

/** Follows `-C`, which must stay in the workspace's own repository or one of its worktrees. */
function enter(inspector: Inspector, path: string): Inspector {
  inspector.read(path || ".");
  const entered = inspector.in(inspector.locate(path));
  if (liesInOtherRepository(entered)) inspector.note("other_repository", path);
  return entered;
}

/** The inspector's folder, or the nearest above it but below its root or checkout, that holds an entry of this name. */
function folderHolding(name: string, inspector: Inspector): string | null {
  const { disk, cwd } = inspector;
  if (!disk || cwd === null) return null;
  const root = disk.roots.of(cwd)?.folder ?? repositoryAt(inspector)?.top ?? "/";
  for (let folder = cwd; folder !== root; folder = parentOf(folder)) {
    if (disk.mayExist(childOf(folder, name)) && !isWithin(folder, childOf(root, ".git"))) return folder;
  }
  return null;
}

function liesInOtherRepository(inspector: Inspector): boolean {
  const top = folderHolding(".git", inspector);
  return top !== null && !inspector.disk?.roots.repository?.worktrees().includes(top);
}

function judgeGitFolder(path: string, inspector: Inspector): void {
  const real = inspector.read(path);
  if (real !== null && real !== childOf(inspector.disk?.files.workspace ?? "", ".git"))
    inspector.note("other_repository", path);
}

/** An operand may be a revision, a path, `revision:path`, a pathspec with magic or wildcards, or a `file://` URL. */
function judgeOperand(operand: string, writes: boolean, inspector: Inspector): void {
  if (/^:([!^]|\([^)]*exclude)/.test(operand) || /^(?!file:)[a-z+]+:\/\//.test(operand)) return;
  const spec = operand.replace(/^(file:\/\/|:\([^)]*\)|:\/)/, "");
  const inRevision = spec.slice(spec.lastIndexOf(":") + 1);
  if (inRevision !== spec) inspector.judgeName(inRevision, "read");
  mention(spec, inspector);
  if (writes && inspector.disk) inspector.write(spec);
  else if (writes) inspector.judgeName(spec, "write");
  if (!inspector.disk || inspector.cwd === null || !hasWildcard(spec) || !isOrdinaryPattern(spec)) return;
  // Unlike the shell's, git's wildcards match a leading dot. A lone `*` names no more than `.` does.
  const name = baseName(spec);
  if (/[^*]/.test(name) && nameMatcher(name)(".env")) inspector.note("secret_read", ".env");
  const matches = expandGlob(inspector.disk, inspector.cwd, spec);
  if (typeof matches !== "string") for (const { real } of matches) inspector.judge(real, "read");
}
