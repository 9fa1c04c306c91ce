/** The words of a text, as search takes them: runs of letters and digits. In capitals, "ß" equals "ss", and "ς" equals "σ". */
export function wordsOf(text: string): string[] {
  return (
    text
      .normalize("NFKC")
      .toLowerCase()
      .toUpperCase()
      // With no bound, a word of millions of letters overflows the matcher's stack.
      .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]{0,9999}/gu) ?? []
  );
}

/** Each name and value in a piece of JSON, however deep. Its text would not do, as `\n` would join the next word. */
export function textsIn(json: unknown): string[] {
  const texts: string[] = [];
  const values = [json];
  for (const value of values) {
    if (value === null || value === undefined) continue;
    if (typeof value !== "object") texts.push(String(value));
    else if (Array.isArray(value)) for (const item of value) values.push(item);
    else for (const [name, inner] of Object.entries(value)) values.push(name, inner);
  }
  return texts;
}
