export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** A command that a POSIX shell splits into exactly these words. */
export function shellWords(words: string[]): string {
  return words.map(shellWord).join(" ");
}
