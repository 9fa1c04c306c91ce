export const MAX_COMMAND_BYTES = 64 * 1024;
/** For a call's effects as JSON, which must fit beside its input in the gate's 4 MiB. */
export const MAX_EFFECTS_BYTES = 3 * 1024 * 1024;
export const MAX_DEPTH = 32;
/** For one glob, search or brace expansion. */
export const MAX_PATHS = 10_000;
/** For one folder, whose entries must all be read even where the program would skip most of them. */
export const MAX_FOLDER_ENTRIES = 30_000;
/** How many of a command's words its record keeps. */
export const MAX_PART_WORDS = 32;
/** How much of a longer command's words it keeps for team rules, in characters. */
export const MAX_EXACT_WORDS_LENGTH = 16 * 1024;
/** How many paths it keeps of those that it reads, and of those that it writes. */
export const MAX_PART_PATHS = 200;
/** How long a path or other subject may be in that record. */
export const MAX_SUBJECT_LENGTH = 300;

/** The budget of a call that came with no effects, which the server inspects while every other caller waits. */
export const BUDGET_WITHOUT_FILES = 10_000;

/**
 * The work that one call may cause beyond reading its own text, in units of about one path looked at.
 * Without it, many globs or loops that each keep to their limit could multiply.
 */
export class Budget {
  constructor(private left = 100_000) {}

  /** Takes some of the budget, and says whether there was enough. */
  spend(units: number): boolean {
    this.left -= units;
    return !this.isSpent;
  }

  get isSpent(): boolean {
    return this.left < 0;
  }
}
