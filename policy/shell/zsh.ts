// Where zsh, in which commands run on macOS, reads a text otherwise than bash. What only makes it fail is left out.
import type { Redirection, WordPart } from "unbash";

/** `$=X`, `$~X`, `$^X` and `$+X`, and a name with letters beyond ASCII. To bash they are plain text. */
const hasExpansion = (text: string): boolean => /\$([=~^+]+[^\s"'=~^+]|(?![\w\s])[\p{L}\p{N}])/u.test(text);
/** After `$name`: a subscript, a modifier such as `:h`, or more of a name that bash has ended. */
const continuesName = (text: string): boolean => /^(\[|:[aAcefFghlPqQrsStuwWx&]|[\p{L}\p{N}])/u.test(text);

export function hasZshExpansion(text: string): boolean {
  return text.includes("$") && hasExpansion(text.replace(/\\(.)/gs, (_, next) => (next === "\n" ? "" : " ")));
}

/** Whether zsh would expand a part of a word, with those that follow it, where bash does not or does otherwise. */
export function zshExpands(part: WordPart, following: readonly WordPart[]): boolean {
  const after = following.map(({ text }) => text).join("");
  if (part.type === "SimpleExpansion") {
    const next = after.replaceAll("\\\n", "");
    return continuesName(next) && (part.text !== "$?" || /^[[:]/.test(next));
  }
  const isText = part.type === "Literal" || part.type === "BraceExpansion" || part.type === "Glob";
  return isText && hasZshExpansion(/\$[=~^+]*$/.test(part.text) ? part.text + after.slice(0, 2) : part.text);
}

/**
 * For a word with its quotes escaped, and what its braces make of it. zsh turns `=ls` into that program's path, looks
 * past empty quotes for it and for `~`, keeps an empty choice as a word, counts through any characters in `{-../}`,
 * expands no braces after one that stays open, and follows symlinks with three stars.
 */
export function zshReadsOtherwise(pattern: string, choices: string[]): boolean {
  const hasOddSequence = /\{(?![a-z]\.\.[a-z]\}|[A-Z]\.\.[A-Z]\}|\d\.\.\d\})\\?.\.\.\\?.\}/su.test(
    pattern.replaceAll("\0", ""),
  );
  return (
    hasOddSequence ||
    (choices.length > 1 && leavesBraceOpen(pattern)) ||
    pattern.includes("***/") ||
    choices.some((choice) => (choice === "" && choices.length > 1) || /^\0*=\0*[^=\0]|^\0+~/.test(choice))
  );
}

function leavesBraceOpen(pattern: string): boolean {
  let open = 0;
  for (const [token] of pattern.matchAll(/\\.|[{}]/gs)) {
    if (token === "{") open++;
    else if (token === "}" && open > 0) open--;
  }
  return open > 0;
}

/** zsh takes `>!` for an operator, `<1-5>` for a pattern, and the `12` of `12>` for an argument. */
export function zshRedirectsOtherwise(redirection: Redirection): boolean {
  const { descriptor, operator } = redirection;
  if (descriptor?.type === "FileDescriptor" && descriptor.end - descriptor.pos > 1) return true;
  const target =
    redirection.type === "Redirect" ? redirection.target?.text.replaceAll("\\\n", "") : undefined;
  if (target === undefined) return false;
  return operator === "<" ? /^\d*-\d*$/.test(target) : operator.includes(">") && target.startsWith("!");
}
