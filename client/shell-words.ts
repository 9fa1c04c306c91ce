export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** A command that a POSIX shell splits into exactly these words. */
export function shellWords(words: string[]): string {
  return words.map(shellWord).join(" ");
}

/** The start of a command that `shellWords` wrote. */
export function firstWords(command: string, count: number): string[] {
  const words = command.match(/(?:'[^']*'|\\.|[^\s'\\])+/g) ?? [];
  return words.slice(0, count).map((word) => word.replace(/'([^']*)'|\\(.)/g, "$1$2"));
}
