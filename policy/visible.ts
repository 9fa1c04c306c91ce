const NAMED: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** Spells out each character that a reader would not see, or that would reorder what they see. */
export function visible(text: string): string {
  // Controls, format characters (zero-width, direction changes, tags), lone surrogates, line separators,
  // every space but the plain one, and characters that fonts draw as nothing. As a constant it would slow the hook's start.
  return text.replace(
    /(?! )[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu,
    (character) =>
      NAMED[character] ?? `\\u{${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}}`,
  );
}

/** Cuts the middle out of a long text, since a path or a command matters at both ends. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const tail = Math.floor(limit / 3);
  const head = text.slice(0, limit - tail - 1).replace(/[\ud800-\udbff]$/, "");
  return `${head}…${text.slice(-tail).replace(/^[\udc00-\udfff]/, "")}`;
}

/** Text from a call, fit to stand in a one-line sentence. */
export function quoted(text: string, limit = 120): string {
  return `\`${visible(clip(text, limit))}\``;
}

/** A string is shown bare, unless it could be taken for another value or for none. */
export function parameterText(value: unknown): string {
  const isPlain = typeof value === "string" && !/^(|true|false|null|-?[\d.]+)$|^[\s"[{]| $/.test(value);
  return isPlain ? value : JSON.stringify(value, null, 2);
}
