import type { EffectKind } from "../effects";
import type { Inspector } from "../inspector";
import { mention } from "./mentions";
import { Arguments, type Syntax } from "./options";

/** One run of a program. */
export interface Run {
  inspector: Inspector;
  /** Whether standard input is a pipe or a file. */
  hasInput: boolean;
  /** Judges a command that the program would start. */
  start(words: string[]): void;
  /** Judges a shell script that the program would run. */
  interpret(source: string): void;
}

/** What a program does with its options and operands. */
export interface Description extends Syntax {
  /** An effect of every run. */
  always?: EffectKind;
  /** Paths that it reads (the default), mere text, or something of its own. */
  operands?: "read" | "text" | ((args: Arguments, run: Run) => void);
}

/** A description, or a function for a program whose arguments are not options and operands. */
export type Program = Description | ((words: string[], run: Run) => void);

/** Programs by name. A key may list several names, a space apart. */
export type Family = Record<string, Program>;

export function byName<Value>(...tables: Record<string, Value>[]): Map<string, Value> {
  const entries = tables.flatMap((table) => Object.entries(table));
  return new Map(entries.flatMap(([names, value]) => names.split(" ").map((name) => [name, value] as const)));
}

/** Judges a run of a program. `words` starts with its name. */
export function judge(program: Program, words: string[], run: Run): void {
  if (typeof program === "function") return program(words, run);
  const { always, operands = "read" } = program;
  if (always) run.inspector.note(always, words[0] ?? "");
  const args = readArguments(words.slice(1), program, run.inspector);
  if (typeof operands === "function") operands(args, run);
  if (operands !== "read") return;
  readEach(args.operands, run.inspector);
  // The BSD tools of macOS take all that follows the first operand for a file.
  for (const { value, late } of args.options) if (late && value !== undefined) run.inspector.read(value);
}

/** Parses a program's arguments, and judges its options. */
export function readArguments(words: string[], syntax: Syntax, inspector: Inspector): Arguments {
  const args = new Arguments(words, syntax);
  for (const { name, role, value } of args.options) {
    if (role === "flag" || role === "text") continue;
    if (role === "unlisted") {
      if (syntax.strict) inspector.note("unknown_option", name);
      if (value !== undefined) mention(value, inspector);
    } else if (role === "read") readEach(value === undefined ? [] : [value], inspector);
    else if (role === "write") inspector.output(value ?? "");
    else inspector.note(role, name);
  }
  return args;
}

/** Reads each path but `-`, which is standard input. */
export function readEach(paths: string[], inspector: Inspector): void {
  for (const path of paths) if (path !== "-") inspector.read(path);
}

/** The operands, or the working folder for a program that falls back on it. */
export function orHere(operands: string[]): string[] {
  return operands.length > 0 ? operands : ["."];
}
