import { baseName } from "../paths/names";
import { awk } from "./awk";
import { BUILTINS } from "./builtins";
import { CHANGES } from "./changes";
import { find } from "./find";
import { gh } from "./gh";
import { git } from "./git";
import { mentionAll, mentionScript } from "./mentions";
import { NETWORK } from "./network";
import { judgeNeedForOutside } from "./outside";
import { PACKAGE_MANAGERS } from "./packages";
import { byName, judge, type Program, type Run } from "./program";
import { READERS } from "./readers";
import { rg } from "./ripgrep";
import { SEARCH } from "./search";
import { sed } from "./sed";
import { launchers } from "./wrappers";

export { unwrap } from "./wrappers";

const PROGRAMS: Map<string, Program> = byName<Program>(
  BUILTINS,
  READERS,
  SEARCH,
  CHANGES,
  PACKAGE_MANAGERS,
  NETWORK,
  launchers((name) => PROGRAMS.has(name)),
  { find, rg, sed, git, gh, "awk gawk mawk nawk": awk },
);

const INTERPRETER = /^(python[\d.]*|node|ruby|perl|php|source|\.)$/;

/** Judges a simple command's words. */
export function runProgram(words: string[], run: Run): void {
  const [name] = words;
  if (name === undefined) return;
  // `./ls` may be anything, but it is judged as `ls` too, so that `/usr/bin/git push` is seen to push.
  const program = PROGRAMS.get(baseName(name).toLowerCase());
  if (!PROGRAMS.has(name)) run.inspector.note("unknown_program", name);
  judgeNeedForOutside(words, run.inspector);
  if (program) judge(program, words, run);
  else if (INTERPRETER.test(name)) mentionScript(words.slice(1), run.inspector);
  else mentionAll(words.slice(1), run.inspector);
}
