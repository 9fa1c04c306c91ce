import { mention, mentionAll } from "./mentions";
import { Arguments, type Option, type Syntax } from "./options";
import { type Family, readArguments, type Run } from "./program";

const RUNS_SCRIPT = new Set(["test", "t", "tst", "run", "run-script"]);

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
  return ([name = "", ...words], { inspector }) => {
    const leading = readArguments(words, syntax, inspector);
    for (const option of leading.options.filter(mayShiftSubcommand))
      inspector.note("unknown_option", `${option.name}=${option.value}`);
    const [subcommand = "", ...rest] = leading.operands;
    if (!RUNS_SCRIPT.has(subcommand) || (name === "bun" && subcommand !== "run" && subcommand !== "test")) {
      inspector.note("package_command", `${name} ${subcommand || words.join(" ")}`.trim());
      return mentionAll(words, inspector);
    }
    inspector.note("package_script", `${name} ${subcommand}`);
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
