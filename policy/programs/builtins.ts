import { type Description, type Family, judge, type Run } from "./program";

export const FILE_TEST = /^-[abcdefghkprsuwxGLNOS]$/;
export const FILE_COMPARISON = /^-(nt|ot|ef)$/;

const touchesNothing = (): void => {};

const DATE: Description = {
  options: { text: "-d --date -v -z", read: "-r --reference -f --file", unknown_option: "-s= --set=" },
  operands: ({ operands }, { inspector }) => {
    // An operand that is not a format sets the clock.
    for (const operand of operands) if (!operand.startsWith("+")) inspector.note("unknown_option", operand);
  },
};

export const BUILTINS: Family = {
  "echo true false : pwd sleep seq basename dirname tr expr uname whoami id nproc": touchesNothing,
  "which type": ([, ...names], { inspector }) =>
    names.filter((name) => name.includes("/")).forEach((path) => inspector.read(path)),
  // The shell's own `cd` never comes here. This is the one under `timeout` or `nice`, which moves nothing.
  cd: {},
  // `wait -p NAME` assigns to a variable, and zsh evaluates the operand of `exit` as arithmetic.
  "wait exit": ([, ...args], { inspector }) =>
    args
      .filter((word) => !/^(%?\d+|-n)$/.test(word))
      .forEach((word) => inspector.note("unknown_option", word)),
  printf,
  "test [": test,
  // `-Iseconds` would read as a cluster that holds `-s`.
  date: (words, run) =>
    judge(
      DATE,
      words.filter((word) => !/^-u?I[a-z]*$/.test(word)),
      run,
    ),
};

/** Both `-v` and `%n` assign to a variable, which could be `PATH`. */
function printf([, first = "", ...rest]: string[], { inspector }: Run): void {
  const [second = ""] = rest;
  if (first.startsWith("-v")) inspector.note("environment", first.slice(2) || second);
  const format = (first === "--" ? second : first).replaceAll("%%", "");
  if (/%[-+ #'\d.*$hjlLtz]*n/.test(format)) inspector.note("unknown_option", "%n");
  // zsh evaluates a number's argument as arithmetic, which can assign, and runs a command in `a[$(…)]`.
  const evaluated = rest.find((word) => word !== format && /[=[]/.test(word));
  if (evaluated && /%(?![-\d.]*[sbqc])/.test(format)) inspector.note("unknown_word", evaluated);
}

function test([, ...args]: string[], { inspector }: Run): void {
  for (const [index, word] of args.entries()) {
    const [before, after] = [args[index - 1], args[index + 1]];
    if (after === undefined) continue;
    // `-v 'a[$(…)]'` runs the command, even though it is quoted.
    if (word === "-v" || word === "-R") inspector.note("unknown_option", word);
    // zsh evaluates the operand of `-t` as arithmetic.
    if (word === "-t" && !/^(\d|\]|=|!=)$/.test(after)) inspector.note("unknown_word", after);
    if (FILE_TEST.test(word) || FILE_COMPARISON.test(word)) inspector.read(after);
    if (FILE_COMPARISON.test(word) && before !== undefined) inspector.read(before);
  }
}
