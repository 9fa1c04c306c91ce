// JavaScript reads each JSON number as a double, which rounds a 64-bit id to one of its neighbours.

const NUMBER = /^-?(0|[1-9]\d*)(?:\.(\d+))?(?:e([+-]?\d+))?$/i;
// Written out, since the engine then skips through a long text ten times as fast.
const MANY_DIGITS = new RegExp(String.raw`[\d.]`.repeat(16));
const EXPONENT = /\d[eE][+-]?\d+\s*(?:[,\]}]|$)/;
/** From here on, JavaScript writes a number with an exponent, and nobody takes it for an id. */
const WRITTEN_WITH_EXPONENT = 1e21;

/** A double keeps any number of 15 digits whose exponent is moderate. */
function mayBeInexact(text: string): boolean {
  return MANY_DIGITS.test(text) || EXPONENT.test(text);
}

/** The same text for all ways to write one magnitude. */
function normalize(literal: string): string | null {
  const [, whole, fraction = "", exponent = "0"] = NUMBER.exec(literal) ?? [];
  if (whole === undefined) return null;
  const digits = (whole + fraction).replace(/^0+/, "");
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return digits && `${digits.slice(0, end)}e${Number(exponent) - fraction.length + digits.length}`;
}

/**
 * Whether a number would change on being read and written again. A whole number past 2^53 counts even
 * when it would not, since the program that sent it may have rounded it already.
 */
export function isInexact(literal: string): boolean {
  if (!mayBeInexact(literal) || !NUMBER.test(literal)) return false;
  const size = Math.abs(Number(literal));
  if (size > Number.MAX_SAFE_INTEGER && (size < WRITTEN_WITH_EXPONENT || !/e/i.test(literal))) return true;
  return normalize(literal) !== normalize(String(size));
}

/** The inexact numbers of a JSON text, each with its offset. */
export function* inexactNumbers(json: string): Generator<{ literal: string; index: number }> {
  if (!mayBeInexact(json)) return;
  let inString = false;
  for (const { 0: token, index } of json.matchAll(/\\.|"|-?\d[\d.e+-]*/gi)) {
    if (token === '"') inString = !inString;
    else if (!inString && isInexact(token)) yield { literal: token, index };
  }
}
