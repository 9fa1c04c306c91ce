import type { Inspector } from "../inspector";
import { childOf, parentOf } from "../paths/names";
import { mention, mentionAll } from "./mentions";
import { Arguments, type Option, type Syntax } from "./options";
import { type Family, readArguments, type Run } from "./program";

const RUNS_SCRIPT = new Set(["test", "t", "tst", "run", "run-script"]);
/** Subcommands that start the program named after them. `rum` and `urn` are npm's spellings of `run`. */
const STARTS_PROGRAM = new Set(["exec", "x", "dlx", "rum", "urn"]);
const SOURCE_FILE = /\.[cm]?[jt]sx?$/;

const DANGEROUS = {
  runs_program: "--script-shell= --node-options= --shell= --userconfig= --globalconfig= --use-yarnrc=",
  unknown_option: "--global --location=",
};
const FOLDER_OPTIONS = "--prefix -C --dir --cwd";
const MAX_FOLDERS = 4;
const TEST_NAME_OPTION = /^(-t|--grep|--testNamePattern|--test-name-pattern)$/;

/** Before the subcommand every option must be known, or its value could pass for the subcommand. */
function beforeSubcommand(flags: string, valued: string): Syntax {
  return {
    options: {
      flag: `-s --silent -q --quiet --verbose --if-present --no-color --color --offline --json ${flags}`,
      text: `${FOLDER_OPTIONS} --loglevel ${valued}`,
      ...DANGEROUS,
    },
    strict: true,
    exact: true,
    stopsAtOperand: true,
  };
}

/** npm reads its own options anywhere before `--`, and in any abbreviation. */
const AFTER_SUBCOMMAND: Syntax = {
  options: {
    flag: "--no --script --user --node --shell-emulator",
    text: `${FOLDER_OPTIONS} --filter`,
    ...DANGEROUS,
  },
};

export const PACKAGE_MANAGERS: Family = {
  npm: manager(
    beforeSubcommand(
      "--workspaces --include-workspace-root --ignore-scripts --no-audit --no-fund",
      "-w --workspace",
    ),
  ),
  pnpm: manager(
    beforeSubcommand(
      "-r --recursive -w --workspace-root --parallel --stream --no-bail",
      "-F --filter --reporter --workspace-concurrency",
    ),
  ),
  yarn: manager(beforeSubcommand("--non-interactive", "")),
  bun: manager(beforeSubcommand("-b --bun --watch --hot --smol", "-F --filter")),
};

function manager(syntax: Syntax): (words: string[], run: Run) => void {
  return ([name = "", ...words], run) => {
    const { inspector } = run;
    const leading = readArguments(words, syntax, inspector);
    for (const option of leading.options.filter(mayShiftSubcommand))
      inspector.note("unknown_option", `${option.name}=${option.value}`);
    const [subcommand = "", ...rest] = leading.operands;
    if (!RUNS_SCRIPT.has(subcommand) || (name === "bun" && subcommand !== "run" && subcommand !== "test")) {
      inspector.note("package_command", `${name} ${subcommand || words.join(" ")}`.trim());
      if (STARTS_PROGRAM.has(subcommand)) run.start(withoutDashes(new Arguments(rest, syntax).operands));
      return mentionAll(words, inspector);
    }
    inspector.note("package_script", `${name} ${subcommand}`);
    if (subcommand.startsWith("run")) judgeRun(name, [leading, readArguments(rest, syntax, inspector)], run);
    const trailing = new Arguments(rest, AFTER_SUBCOMMAND);
    for (const { name: option, role } of trailing.options) {
      if (role === "runs_program" || role === "unknown_option") inspector.note(role, option);
      if (option === "-g" && name === "npm") inspector.note("unknown_option", option);
    }
    mentionAll(withoutTestNames(words), inspector);
    const valuesOf = (names: string): string[] => [...leading.values(names), ...trailing.values(names)];
    // pnpm selects packages by folder too, as in `--filter '...{../a}'`.
    for (const filter of valuesOf("-F --filter")) mention(/\{([^{}]*)\}/.exec(filter)?.[1] ?? "", inspector);
    // The script's own arguments are read from the package's folder.
    for (const folder of valuesOf(FOLDER_OPTIONS).slice(0, MAX_FOLDERS)) {
      mentionAll(trailing.operands, inspector.in(inspector.read(folder)));
    }
  };
}

/**
 * Judges a `run` as the program that it would start, where that is no script of the project's. npm has a script `env`
 * of its own, which runs the words after it. Bun and Yarn take any other name for a program.
 */
function judgeRun(manager: string, [leading, own]: [Arguments, Arguments], run: Run): void {
  const [name, ...args] = own.operands;
  if (name === undefined) return;
  const isFiltered = leading.has("-F --filter") || own.has("-F --filter");
  const fallsBack = manager === "yarn" || (manager === "bun" && !isFiltered && !SOURCE_FILE.test(name));
  if (name !== "env" && !fallsBack) return;
  const folder = [...leading.values(FOLDER_OPTIONS), ...own.values(FOLDER_OPTIONS)].at(-1) ?? ".";
  // Any of its options may send npm to another package, which has no such script.
  const isSure = fallsBack || (leading.options.length + own.options.length === 0 && args.length === 0);
  if (!isSure || !hasScript(name, folder, run.inspector)) run.start([name, ...withoutDashes(args)]);
}

function withoutDashes(words: string[]): string[] {
  const dashes = words.indexOf("--");
  return words.filter((_, at) => at !== dashes || at > 1);
}

/** Whether the nearest `package.json` has a script of this name. */
function hasScript(name: string, from: string, inspector: Inspector): boolean {
  const { disk } = inspector;
  for (
    let folder = inspector.locate(from);
    disk && folder !== null && folder !== "/";
    folder = parentOf(folder)
  ) {
    const file = childOf(folder, "package.json");
    if (!disk.mayExist(file)) continue;
    try {
      const { scripts } = JSON.parse(disk.files.readText(file) ?? "") as { scripts: Record<string, unknown> };
      return !disk.isWritten(file) && typeof scripts[name] === "string" && scripts[name] !== "";
    } catch {
      return false;
    }
  }
  return false;
}

/** npm reads `--json=install test` as `--json install test`, and may not take an option for another's value. */
function mayShiftSubcommand({ role, value }: Option): boolean {
  if (value === undefined) return false;
  return role === "flag" ? !/^(true|false|always|never|auto)$/.test(value) : value.startsWith("-");
}

/** The name of a test is no path, even if it is `/api/users`. */
function withoutTestNames(words: string[]): string[] {
  if (!words.some((word) => /^test(:|$)/.test(word))) return words;
  return words.filter((word, at) =>
    word.startsWith("-")
      ? !TEST_NAME_OPTION.test(word.split("=", 1)[0] ?? "")
      : !TEST_NAME_OPTION.test(words[at - 1] ?? ""),
  );
}
