// The simple commands of a shell call, as a condition sees them.
import { type EffectKind, type Part } from "../effects";
import { inspect } from "../inspect";
import { baseName } from "../paths/names";
import { ASSIGNMENT, startedBy, type Word } from "./wrappers";

export interface Command {
  /** Null when not even that is known. */
  program: Word;
  args: Word[];
  env: [string, Word][];
  folder: Word;
}

const UNKNOWN_COMMAND: Command = { program: null, args: [null], env: [["", null]], folder: null };
const UNREAD: EffectKind[] = [
  "inspection_failed",
  "too_long",
  "too_deep",
  "too_complex",
  "unparsed",
  "invalid_input",
];
const MAX_COMMANDS = 2000;
/** In all that wrappers may start, since each has the words after it read again. */
const MAX_WRAPPED_WORDS = 20_000;
const EXPORTING = ["export", "declare", "typeset"];
const MAX_EXPORTS = 64;
const MAX_DEPTH = 8;
/** For scripts in quotes, which are parsed again here. */
const MAX_SCRIPT_CHARACTERS = 64 * 1024;

/** The command that a part shows, with no wrapper seen through but those that are in range. */
export function ownCommand(part: Part, inherited: Command["env"] = []): Command | null {
  if (part.effects.some(({ kind }) => UNREAD.includes(kind))) return UNKNOWN_COMMAND;
  const words = part.exactWords ?? part.words;
  return words.length === 0
    ? null
    : commandOf(words, [...inherited, ...(part.env ?? [])], part.folder ?? null);
}

function commandOf([path = null, ...args]: Word[], env: Command["env"], folder: Word): Command {
  return path === null ? UNKNOWN_COMMAND : { program: baseName(path), args, env, folder };
}

/** Every command that the parts may run, each with the part that shows it. */
export function possibleCommands(parts: Part[]): { command: Command; part: Part }[] {
  const found = new Map<string, { command: Command; part: Part }>();
  let exported: Command["env"] = [];
  let wordsLeft = MAX_WRAPPED_WORDS;
  let scriptsLeft = MAX_SCRIPT_CHARACTERS;

  function add(given: Command | null, part: Part, depth: number): void {
    if (!given) return;
    const command = depth > MAX_DEPTH || found.size >= MAX_COMMANDS ? UNKNOWN_COMMAND : given;
    const key = JSON.stringify(command);
    if (found.has(key)) return;
    found.set(key, { command, part });
    const { program, args, env, folder } = command;
    if (program === null) return;
    // macOS finds `Terraform`, and `npx` takes `terraform@1`.
    const plainName = program.toLowerCase().replace(/(?<=.)@.*|\.exe$/s, "");
    if (plainName !== program) return add({ ...command, program: plainName }, part, depth);
    for (const started of startedBy(program, args)) {
      if ((wordsLeft -= args.length + env.length) < 0) return add(UNKNOWN_COMMAND, part, depth);
      const set = [...env, ...assignmentsIn(started.before)];
      if ("words" in started) {
        add(commandOf(started.words, set, folder), part, depth + 1);
      } else if ((scriptsLeft -= started.script.length) < 0) {
        add(UNKNOWN_COMMAND, part, depth);
      } else {
        for (const inner of inspect({ tool: "Bash", input: { command: started.script } }, null).parts) {
          const moved = inner.folder === null && /\bcd\s/.test(started.script);
          add(ownCommand({ ...inner, folder: moved ? null : folder }, set), part, depth + 1);
        }
      }
    }
  }

  for (const part of parts) {
    const command = ownCommand(part, exported);
    add(command, part, 0);
    if (command?.program && EXPORTING.includes(command.program))
      exported.push(...command.args.flatMap(exportOf));
    if (exported.length > MAX_EXPORTS) exported = UNKNOWN_COMMAND.env.slice();
  }
  return [...found.values()];
}

function assignmentsIn(words: Word[]): Command["env"] {
  return words.flatMap((word) => (word !== null && ASSIGNMENT.test(word) ? exportOf(word) : []));
}

function exportOf(word: Word): Command["env"] {
  const [, name = word ?? "", value = null] = ASSIGNMENT.exec(word ?? "") ?? [];
  return name.startsWith("-") ? [] : [[name, value]];
}
