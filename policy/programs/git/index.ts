import { expandGlob } from "../../paths/glob";
import { baseName, childOf, isWithin, parentOf } from "../../paths/names";
import { hasWildcard, isOrdinaryPattern, nameMatcher } from "../../paths/wildcard";
import type { Inspector } from "../../inspector";
import { OTHER_SUBCOMMAND, SUBCOMMANDS } from "./subcommands";
import { judgePush } from "./push";
import { mention } from "../mentions";
import type { Arguments, Syntax } from "../options";
import { readArguments, type Run } from "../program";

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
  if (inspector.cwd !== null && liesIn(inspector, "HEAD"))
    inspector.note("git_program", "the settings of a bare repository");
  for (const path of global.values("--git-dir")) judgeGitFolder(path, inspector);
  for (const path of global.values("--work-tree")) enter(inspector, path);

  const [name, ...rest] = global.operands;
  if (name === undefined) return;
  if (name === "push") return judgePush(rest, inspector);
  if (
    OTHER_PUSH.test(global.operands.join(" ")) ||
    global.values("-c").some((setting) => /^alias\..*push/is.test(setting))
  ) {
    inspector.note("unclear_push", `git ${name}`);
    inspector.note("push", `with git ${name}`);
  }
  const subcommand = SUBCOMMANDS.get(name) ?? OTHER_SUBCOMMAND;
  const args = readArguments(rest, subcommand, inspector);
  const { does, paths = (all) => all.operands } = subcommand;
  const effect = typeof does === "function" ? does(args, inspector) : does;
  if (effect !== "read") {
    inspector.note(
      effect,
      ["git", name, ...(effect === "discards_work" ? discardingWords(rest) : [])].join(" "),
    );
    if (inspector.disk && subcommand.mayRemoveFiles !== false) inspector.disk.mayHaveLostFiles = true;
  }
  for (const operand of paths(args)) judgeOperand(operand, subcommand.writesOperands === true, inspector);
  // `-L 1,5:file` names a file too.
  for (const range of args.values("-L"))
    if (range.includes(":")) mention(range.slice(range.lastIndexOf(":") + 1), inspector);
  for (const word of rest) if (word.startsWith("ext::")) inspector.note("git_program", "ext::");
  if (!TAKES_ANY_TEXT.has(name)) judgeValuesAsOptions(args, inspector);
}

/** The options and the verb, or else the first path, which is what a house command has to name. */
function discardingWords(words: string[]): string[] {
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

/** Follows `-C`, which must stay in the workspace's own repository. */
function enter(inspector: Inspector, path: string): Inspector {
  inspector.read(path || ".");
  const entered = inspector.in(inspector.locate(path));
  if (liesIn(entered, ".git")) inspector.note("other_repository", path);
  return entered;
}

/** Whether the inspector's folder, or one between it and the workspace's root, holds an entry of this name. */
function liesIn({ disk, cwd }: Inspector, name: string): boolean {
  if (!disk || cwd === null || !isWithin(cwd, disk.files.workspace)) return false;
  const { workspace } = disk.files;
  for (let folder = cwd; folder !== workspace; folder = parentOf(folder)) {
    if (disk.mayExist(childOf(folder, name)) && !isWithin(folder, childOf(workspace, ".git"))) return true;
  }
  return false;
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
