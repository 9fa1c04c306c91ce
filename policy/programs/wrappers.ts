import { MAX_DEPTH } from "../limits";
import { baseName } from "../paths/names";
import { type Inspector, UNKNOWN } from "../inspector";
import { mentionAll, mentionScript } from "./mentions";
import type { Syntax } from "./options";
import { type Family, readArguments, type Run } from "./program";

const HARMLESS_VARIABLES = new Set(["CI", "NODE_ENV", "NO_COLOR"]);
const ASSIGNMENT = /^([A-Za-z_]\w*)=/;

export function judgeAssignment(name: string, inspector: Inspector): void {
  if (!HARMLESS_VARIABLES.has(name)) inspector.note("environment", name);
}

function wrapper(options: Syntax["options"], ownOperands = 0): { syntax: Syntax; ownOperands: number } {
  return { syntax: { options, strict: true, stopsAtOperand: true }, ownOperands };
}

/** Programs that are judged by what they wrap. */
const WRAPPERS = new Map([
  [
    "timeout",
    wrapper({ flag: "--foreground --preserve-status -v --verbose", text: "-k --kill-after -s --signal" }, 1),
  ],
  ["nice", wrapper({ flag: "-0 -1 -2 -3 -4 -5 -6 -7 -8 -9", text: "-n --adjustment" })],
  [
    "time",
    wrapper({
      flag: "-p --portability -v --verbose -l -a --append",
      text: "-f --format",
      write: "-o --output",
    }),
  ],
]);

/** A command's words, less the wrappers before them. */
export function unwrap(wrapped: string[], inspector: Inspector): string[] {
  let words = wrapped;
  for (let depth = 0; depth <= MAX_DEPTH; depth++) {
    const found = WRAPPERS.get(words[0] ?? "");
    if (!found) return words;
    words = readArguments(words.slice(1), found.syntax, inspector).operands.slice(found.ownOperands);
  }
  inspector.note("too_deep", "");
  return [];
}

/** Programs that start others. They ask, and what they start is judged too, so that no push or secret hides there. */
export function launchers(isKnown: (program: string) => boolean): Family {
  function launch([name = "", ...args]: string[], run: Run): void {
    const known = args.findIndex((word) => isKnown(baseName(word)));
    const first = args.findIndex((word) => !/^[-\d{]/.test(word) && !ASSIGNMENT.test(word));
    // The first plain word is the program, unless it is the value of an option.
    const start = known !== -1 && first > 0 && args[first - 1]?.startsWith("-") ? known : first;
    const own = start === -1 ? args : args.slice(0, start);
    run.inspector.note("unknown_program", name);
    mentionAll(own, run.inspector);
    for (const word of own) {
      const variable = ASSIGNMENT.exec(word)?.[1];
      if (variable) judgeAssignment(variable, run.inspector);
    }
    if (name === "xargs") run.inspector.note("listed_paths", name);
    if (start !== -1) run.start([...args.slice(start), ...(name === "xargs" ? [UNKNOWN] : [])]);
  }

  return {
    "env sudo doas xargs nohup exec builtin setsid stdbuf ionice watch caffeinate busybox timeout nice time":
      launch,
    command: (words, run) => (/^-[vV]$/.test(words[1] ?? "") ? undefined : launch(words, run)),
    "sh bash zsh dash ksh": shell,
    eval: ([, ...args], run) => {
      run.inspector.note("unknown_program", "eval");
      run.interpret(args.join(" ").replaceAll(UNKNOWN, ""));
    },
  };
}

function shell([name = "", ...args]: string[], run: Run): void {
  run.inspector.note("unknown_program", name);
  const option = args.findIndex((word) => /^-[a-z]*c[a-z]*$/.test(word));
  const script = option === -1 ? undefined : args.slice(option).find((word) => !word.startsWith("-"));
  mentionScript(
    args.filter((word) => word !== script),
    run.inspector,
  );
  if (script !== undefined) run.interpret(script.replaceAll(UNKNOWN, ""));
}
