// The programs that start another, and what their arguments say of it.
import { byName } from "../programs/program";

/** A word is null when it is unknown until the command runs. */
export type Word = string | null;

/** What a wrapper may start, with the wrapper's own words that come before it. */
export type Started = { before: Word[] } & ({ words: Word[] } | { script: string });

interface Wrapper {
  /** The word after which it starts a program. */
  subcommand?: RegExp;
  /** How many operands come before that program. */
  operands?: number;
  /** Options that surely take no value. */
  flags?: RegExp;
  /** Its `-c` may follow an operand. */
  takesScript?: true;
  /** It joins its words, and has a shell read them. */
  joinsWords?: true;
  /** It adds words from its input. */
  addsWords?: true;
  /** Whether it runs its input as a script, when it is given no program. */
  runsInput?: (args: Word[]) => boolean;
}

export const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const UNKNOWN_PROGRAM: Started = { before: [], words: [null] };
/** How many of a wrapper's words may be taken for its program. With more, that is unknown. */
const MAX_STARTS = 32;
const SHELL_SYNTAX = /[\s;|&$`'"\\<>()]/;
const ATTACHED_SCRIPT = /^(--(?:split-string|command|call|exec)(?==)|-S(?=.*\s))=?(.+)$/s;
/** The inspector puts `/dev/null` in the place of `<(…)`. */
const STREAM = /^\/dev\/(stdin|null|fd\/\d+)$/;

function hasWord(args: Word[], pattern: RegExp): boolean {
  return args.some((word) => word !== null && pattern.test(word));
}

const SHELL: Wrapper = {
  flags: /^-[a-np-z]+$|^--(login|norc|noprofile|posix)$/i,
  runsInput: (args) => !hasWord(args, /^--(version|help)$/),
};

const WRAPPERS = byName<Wrapper>({
  "sh bash zsh dash ksh fish ash csh tcsh": SHELL,
  "pwsh pkexec nohup exec builtin command trap time nice ionice setsid stdbuf unbuffer caffeinate busybox":
    {},
  "strace ltrace valgrind unshare nsenter arch xvfb-run systemd-run setpriv prlimit numactl cpulimit": {},
  "firejail fakeroot sandbox-exec chronic tini dumb-init rlwrap sshpass entr hyperfine concurrently": {},
  "corepack cross-env dotenv proxychains torsocks noglob nocorrect": {},
  env: { flags: /^-i$/ },
  "sudo doas run0": { flags: /^-[AbEHiknPSs]+$/, runsInput: (args) => hasWord(args, /^-\w*[is]$/) },
  "su runuser sg": { takesScript: true, operands: 1, runsInput: () => true },
  script: { takesScript: true },
  flock: { takesScript: true, operands: 1 },
  "eval watch": { joinsWords: true },
  xargs: { flags: /^-[0rtp]+$/, addsWords: true },
  parallel: { joinsWords: true, addsWords: true, runsInput: () => true },
  ssh: {
    operands: 1,
    flags: /^-[46ACfGgNnqTtVvXxY]+$/,
    joinsWords: true,
    runsInput: (args) => !hasWord(args, /^-\w*[GNnV]|^git@/),
  },
  "npx pnpx bunx uvx": { flags: /^(-y|--yes|--no-install)$/ },
  "timeout gtimeout chroot taskset chrt gosu su-exec faketime envchain": { operands: 1 },
  "npm bun": { subcommand: /^(exec|x)$/ },
  "uv poetry pdm pipenv pipx hatch rye pixi conda mamba micromamba op doppler infisical dotenvx devbox volta":
    { subcommand: /^run$/ },
  "bundle mise asdf rbenv pyenv fnm": { subcommand: /^(exec|x)$/ },
  "direnv aws-vault chamber sops nvm docker podman kubectl": {
    subcommand: /^(exec|exec-env|run)$/,
    operands: 1,
    flags: /^(--rm|-[dit]+)$/,
  },
  "nix nix-shell": { subcommand: /^(-c|--command|--run)$/ },
  "fd fdfind": { subcommand: /^(-[xX]|--exec(-batch)?)$/, addsWords: true },
});

/** Both `pnpm exec prisma` and `pnpm prisma` start it. */
const RUNS_BINARIES = ["pnpm", "yarn"];

/** All that a command may start. A wrapper's options are not all known, so each word that could be its program is taken for it. */
export function startedBy(program: string, given: Word[]): Started[] {
  if (RUNS_BINARIES.includes(program))
    return [{}, { subcommand: /^(exec|dlx|run)$/ }].flatMap((wrapper) => startedAs(wrapper, given));
  if (program === "source" || program === ".") return STREAM.test(given[0] ?? "") ? [UNKNOWN_PROGRAM] : [];
  const wrapper = WRAPPERS.get(program);
  if (!wrapper || (program === "command" && /^-[vV]$/.test(given[0] ?? ""))) return [];
  return startedAs(wrapper, given.flatMap(withScriptApart));
}

function startedAs(wrapper: Wrapper, given: Word[]): Started[] {
  const args = wrapper.addsWords ? [...withoutPlaceholders(given), null] : given;
  const { starts, hasProgram } = startsIn(wrapper, args.slice(0, given.length));
  if (starts.length > MAX_STARTS) return [UNKNOWN_PROGRAM];
  const readsStream =
    wrapper === SHELL && (hasWord(args, /^-s$/) || starts.some((start) => STREAM.test(args[start] ?? "")));
  return [
    ...starts.map((start) => startedAt(wrapper, args, start)),
    ...(readsStream || (!hasProgram && wrapper.runsInput?.(args)) ? [UNKNOWN_PROGRAM] : []),
  ];
}

function startedAt({ joinsWords }: Wrapper, args: Word[], start: number): Started {
  const [before, words] = [args.slice(0, start), args.slice(start)];
  const [first = null, ...rest] = words;
  if (joinsWords && hasWord(words, SHELL_SYNTAX))
    return { before, script: words.map((word) => word ?? "$unknown").join(" ") };
  if (first === null || !SHELL_SYNTAX.test(first)) return { before, words };
  // `env -S` adds the words that follow, where a shell keeps them for `$1`.
  const added = /^(-S|--split-string)$/.test(before.at(-1) ?? "") ? rest.map(shellQuoted) : [];
  return { before, script: [first, ...added].join(" ") };
}

export function shellQuoted(word: Word): string {
  return word === null ? "$unknown" : `'${word.replaceAll("'", "'\\''")}'`;
}

function withScriptApart(word: Word): Word[] {
  return ATTACHED_SCRIPT.exec(word ?? "")?.slice(1) ?? [word];
}

/** What `xargs -I {}` fills in is unknown, in a script too. */
function withoutPlaceholders(args: Word[]): Word[] {
  const option = args.findIndex((word) => word?.startsWith("-I"));
  const isApart = args[option] === "-I";
  const placeholder = (isApart ? args[option + 1] : args[option]?.slice(2)) || "{}";
  return args.map((word, index) => {
    if (!word?.includes(placeholder) || word.startsWith("-") || (isApart && index === option + 1))
      return word;
    return /\s/.test(word) ? word.replaceAll(placeholder, "${unknown}") : null;
  });
}

/** Where among a wrapper's arguments its program could start. A word after an option may be that option's value. */
function startsIn(wrapper: Wrapper, args: Word[]): { starts: number[]; hasProgram: boolean } {
  const { subcommand, operands = 0, flags, takesScript } = wrapper;
  const script = args.findIndex((word) => /^(-[a-z]*c|--command)$/.test(word ?? "")) + 1;
  if (script > 0 && takesScript) return { starts: [script], hasProgram: true };
  const from = subcommand
    ? args.slice(0, 6).findIndex((word) => word !== null && subcommand.test(word)) + 1
    : 0;
  if (subcommand && from === 0) return { starts: [], hasProgram: false };
  const starts: number[] = [];
  let [sure, possible] = [0, 0];
  for (let index = from; index < args.length && sure <= operands; index++) {
    const word = args[index] ?? null;
    if (word !== null && (word.startsWith("-") || (ASSIGNMENT.test(word) && !/\s/.test(word)))) continue;
    if (word === null || possible >= operands) starts.push(index);
    possible++;
    const previous = index > from ? (args[index - 1] ?? "") : "";
    if (!/^-(-[^=]+|[^-].*)$/.test(previous) || flags?.test(previous)) sure++;
  }
  const afterOptions = args.indexOf("--", from) + 1;
  if (afterOptions > 0 && afterOptions < args.length && (subcommand || takesScript))
    starts.push(afterOptions);
  return { starts, hasProgram: sure > operands };
}
