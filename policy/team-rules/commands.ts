// The simple commands of a shell call, as a condition sees them.
import { type EffectKind, type Part } from "../effects";
import { inspect } from "../inspect";
import { baseName } from "../paths/names";
import { byName } from "../programs/program";

/** A word is null when it is unknown until the command runs. */
type Word = string | null;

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
const MAX_DEPTH = 8;
/** For scripts in quotes, which are parsed again here. */
const MAX_SCRIPT_CHARACTERS = 64 * 1024;
const SHELLS = "sh bash zsh dash ksh fish ash csh tcsh";
/** Their `-c` may follow an operand. */
const TAKE_SCRIPT = ["su", "runuser", "flock", "script"];
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

/** Programs that start another: the subcommand that does so, and how many operands come before that other. */
const WRAPPERS = byName<{ subcommand?: RegExp; operands?: number }>({
  [SHELLS]: {},
  "env sudo doas pkexec su runuser xargs parallel nohup exec builtin command eval source . time nice ionice":
    {},
  "setsid stdbuf unbuffer watch caffeinate busybox strace ltrace unshare nsenter script arch xvfb-run": {},
  "npx pnpx bunx uvx corepack cross-env dotenv proxychains torsocks noglob nocorrect": {},
  "timeout gtimeout flock chroot taskset chrt gosu faketime ssh": { operands: 1 },
  "npm pnpm yarn bun": { subcommand: /^(exec|x|dlx)$/ },
  "uv poetry pdm pipenv pipx hatch rye pixi conda mamba micromamba op doppler devbox": {
    subcommand: /^run$/,
  },
  "bundle mise asdf rbenv pyenv": { subcommand: /^(exec|x)$/ },
  "direnv aws-vault docker podman kubectl": { subcommand: /^(exec|run)$/, operands: 1 },
});

/** The command that a part shows, with no wrapper seen through but those that are in range. */
export function ownCommand(part: Part): Command | null {
  if (part.effects.some(({ kind }) => UNREAD.includes(kind))) return UNKNOWN_COMMAND;
  const words = part.exactWords ?? part.words;
  return words.length === 0 ? null : commandOf(words, part.env ?? [], part.folder ?? null);
}

function commandOf([path = null, ...args]: Word[], env: Command["env"], folder: Word): Command {
  return path === null ? UNKNOWN_COMMAND : { program: baseName(path), args, env, folder };
}

/**
 * Every command that the parts may run, each with the part that shows it. A wrapper's options are not all known,
 * so each word that could be its program is taken for it.
 */
export function possibleCommands(parts: Part[]): { command: Command; part: Part }[] {
  const found = new Map<string, { command: Command; part: Part }>();
  const exported: Command["env"] = [];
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
    for (const start of startsIn(program, args)) {
      const first = args[start] ?? null;
      const set = [...env, ...assignmentsIn(args.slice(0, start))];
      const rest = program === "xargs" || program === "parallel" ? [null] : [];
      if (first === null || !/[\s;|&]/.test(first)) {
        add(commandOf([...args.slice(start), ...rest], set, folder), part, depth + 1);
      } else if ((scriptsLeft -= first.length) < 0) {
        add(UNKNOWN_COMMAND, part, depth);
      } else {
        for (const inner of inspect({ tool: "Bash", input: { command: first } }, null).parts) {
          const moved = inner.folder === null && /\bcd\s/.test(first);
          add(
            ownCommand({ ...inner, env: [...set, ...(inner.env ?? [])], folder: moved ? null : folder }),
            part,
            depth + 1,
          );
        }
      }
    }
    if (runsItsInput(program, args)) add(UNKNOWN_COMMAND, part, depth);
  }

  for (const part of parts) {
    const command = ownCommand({ ...part, env: [...exported, ...(part.env ?? [])] });
    add(command, part, 0);
    if (command?.program === "export" && exported.length < MAX_COMMANDS)
      exported.push(...command.args.flatMap(exportOf));
  }
  return [...found.values()];
}

/** Where among a wrapper's arguments its command could start. A word after an option may be that option's value. */
function startsIn(program: string, args: Word[]): number[] {
  const wrapper = WRAPPERS.get(program);
  if (!wrapper || (program === "command" && /^-[vV]$/.test(args[0] ?? ""))) return [];
  const script = args.findIndex((word) => word === "-c" || word === "--command") + 1;
  if (script > 0 && TAKE_SCRIPT.includes(program)) return [script];
  const { subcommand, operands = 0 } = wrapper;
  const from = subcommand
    ? args.slice(0, 6).findIndex((word) => word !== null && subcommand.test(word)) + 1
    : 0;
  if (subcommand && from === 0) return [];
  const starts: number[] = [];
  let [sure, possible] = [0, 0];
  for (let index = from; index < args.length && sure <= operands; index++) {
    const word = args[index] ?? null;
    if (word !== null && (word.startsWith("-") || (ASSIGNMENT.test(word) && !/\s/.test(word)))) continue;
    if (word === null || possible >= operands) starts.push(index);
    possible++;
    if (!/^-(-[^=]+|[^-].*)$/.test(args[index - 1] ?? "")) sure++;
  }
  const afterOptions = args.indexOf("--", from) + 1;
  return afterOptions > 0 && afterOptions < args.length && subcommand ? [...starts, afterOptions] : starts;
}

/** As in `curl … | sh`. */
function runsItsInput(program: string, args: Word[]): boolean {
  if (!SHELLS.split(" ").includes(program) || args.some((word) => /^--(version|help)$/.test(word ?? "")))
    return false;
  return (
    args.every((word) => word?.startsWith("-")) || args.some((word) => /^(-s|\/dev\/stdin)$/.test(word ?? ""))
  );
}

function assignmentsIn(words: Word[]): Command["env"] {
  return words.flatMap((word) => (word !== null && ASSIGNMENT.test(word) ? exportOf(word) : []));
}

function exportOf(word: Word): Command["env"] {
  const [, name = word ?? "", value = null] = ASSIGNMENT.exec(word ?? "") ?? [];
  return name.startsWith("-") ? [] : [[name, value]];
}
