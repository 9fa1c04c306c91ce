export const MAX_COMMAND_BYTES = 64 * 1024;
export const MAX_DEPTH = 32;
/** For one glob, search or brace expansion. */
export const MAX_PATHS = 10_000;

/**
 * The work that one call may cause beyond reading its own text, in units of about one path looked at.
 * Without it, many globs or loops that each keep to their limit could multiply.
 */
export class Budget {
  private left = 200_000;

  /** Takes some of the budget, and says whether there was enough. */
  spend(units: number): boolean {
    this.left -= units;
    return this.left >= 0;
  }
}
