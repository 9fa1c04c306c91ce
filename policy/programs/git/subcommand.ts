import type { EffectKind } from "../../effects";
import type { Inspector } from "../../inspector";
import type { Arguments, Syntax } from "../options";
import { byName } from "../program";

/** What a subcommand of git does. An option that it does not list asks, outside a sandbox. */
export interface Subcommand extends Syntax {
  /** Its effect on the repository: `read` for none. */
  does: EffectKind | ((args: Arguments, inspector: Inspector) => EffectKind);
  /** The operands that may be paths. By default all of them may. */
  paths?: (args: Arguments) => string[];
  writesOperands?: true;
  mayRemoveFiles?: false;
  /** Set when it runs the hooks that projects commonly have. */
  runsHooks?: true;
}

export type Options = NonNullable<Syntax["options"]>;

const EVERYWHERE: Options = {
  // `--commit` and `--path` are listed so that they are not taken for abbreviations.
  flag: "-h --help -q --quiet -v --verbose --progress --color --abbrev -z --commit --path",
  text: "--format --grep --author --committer --since --until --after --before --date --sort --exclude",
  writing_option: "--output=",
  runs_program: "--ext-diff",
  listed_paths: "--pathspec-from-file=",
  git_program: "--upload-pack= --receive-pack= --exec=",
};
export const MESSAGE: Options = { text: "-m --message --trailer", read: "-F --file" };

export const noPaths = { paths: (): never[] => [] };
export const keepsFiles = { mayRemoveFiles: false } as const;
export const runsHooks = { runsHooks: true } as const;
export const writesOperands = { writesOperands: true } as const;

/** Options are given as tables, or as a text of flags. */
export function subcommand(
  does: Subcommand["does"],
  tables: (Options | string)[] = [],
  more: Partial<Subcommand> = {},
): Subcommand {
  const options = { ...EVERYWHERE };
  for (const table of tables) {
    const entries = Object.entries(typeof table === "string" ? { flag: table } : table);
    for (const [role, names] of entries as [keyof Options, string][])
      options[role] = `${options[role] ?? ""} ${names}`;
  }
  return { does, options, ...more };
}

/** For a subcommand whose first operand is a verb: the effect of each verb, and of `""` for none. */
export function byVerb(
  verbs: Record<string, EffectKind>,
  otherwise: EffectKind = "unknown_git_usage",
): (args: Arguments) => EffectKind {
  const table = byName(verbs);
  return ({ operands }) => table.get(operands[0] ?? "") ?? otherwise;
}
