// A condition's cost is counted and not timed, so that a replay gives the same result on any machine.

/** For one condition on one call. A unit is about one step of an expression, or 32 characters of text. */
const BUDGET = 200_000;
export const CHARACTERS_PER_UNIT = 32;
export const TOO_COSTLY = "it is over the limit on a condition's cost, since the call is too large for it";

// The library's functions take no context, and evaluation never yields, so one counter serves.
let left = BUDGET;

export function resetBudget(): void {
  left = BUDGET;
}

export function spend(units: number): void {
  left -= units;
  if (left < 0) throw new Error(TOO_COSTLY);
}

export function isBudgetSpent(): boolean {
  return left < 0;
}
