import { homeOf, NULL_DEVICE, type Inspector } from "../inspector";

/** Judges a word that may or may not be a path, and gives its real path if that may be examined further. */
export function mention(word: string, inspector: Inspector): string | null {
  const path = word.replace(/^~(?=\/|$)/, () => homeOf(inspector.disk));
  if (path === "" || path === NULL_DEVICE) return null;
  if (inspector.disk || /^\/|(^|\/)\.\.(\/|$)/.test(path)) return inspector.read(path);
  // With no file system, taking every branch or script name for a possible symlink would ask about everything.
  inspector.judgeName(path, "read");
  return null;
}

/** Judges the arguments of a program that may read or write whatever they name. */
export function mentionAll(words: string[], inspector: Inspector): void {
  inspector.read(".");
  for (const word of words) {
    // curl sends a file that is named as in `-sd@file`, `name@file` or `name=@file;type=…`.
    const attached = /[@<]"?([^@<;,"]+)/.exec(word)?.[1];
    if (attached !== undefined && !word.includes("://")) inspector.judgeName(attached, "read");
    for (const path of possiblePaths(word)) {
      if (!inspector.disk && /[./]/.test(path) && path !== "." && path !== NULL_DEVICE) inspector.read(path);
      const real = mention(path, inspector);
      if (real === null) continue;
      const root = inspector.disk?.roots.of(real);
      if (!root) inspector.judgeName(real, "write");
      else if (root.isWritable) inspector.judge(real, "write");
    }
  }
}

/** The same for a shell or an interpreter, which only reads the script that it is given first. */
export function mentionScript(words: string[], inspector: Inspector): void {
  const [script = "", ...rest] = words;
  const isScript = inspector.disk !== null && /^[\w./][^=:@]*$/.test(script);
  if (isScript) mention(script, inspector);
  mentionAll(isScript ? rest : words, inspector);
}

/** The word itself, and what follows `-o`, `name=`, `@` or `file://` in it. */
function possiblePaths(word: string): string[] {
  if (!/^[-@]|[=:]/.test(word)) return [word];
  const paths = word.startsWith("-") ? [] : [word];
  if (/^-[^-]./.test(word)) paths.push(word.slice(2));
  if (word.includes("="))
    paths.push(word.slice(word.indexOf("=") + 1), word.slice(word.lastIndexOf("=") + 1));
  return paths.map((path) => path.replace(/^([@<]|file:\/\/)/, ""));
}
