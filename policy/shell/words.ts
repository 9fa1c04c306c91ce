import type { HereDoc, ParsedScript, Word, WordPart } from "unbash";
import { type Budget, MAX_PATHS } from "../limits";
import { expandBraces } from "../paths/braces";
import { expandGlob } from "../paths/glob";
import { hasWildcard, isOrdinaryPattern, unescape } from "../paths/wildcard";
import { homeOf, NULL_DEVICE, type Inspector, UNKNOWN } from "../inspector";
import { printedText } from "./printed";
import { hasZshExpansion, zshExpands, zshReadsOtherwise } from "./zsh";

export interface WordContext {
  inspector: Inspector;
  budget: Budget;
  /** The loop variables whose values are plain from the text. */
  variables: ReadonlyMap<string, string>;
  /** Judges the commands inside a substitution. */
  substitute(script: ParsedScript | undefined): void;
  /** The pattern that `$?` stands for, where any one number will not do. */
  status?: string;
}

const PLAIN = /^(?!=)[\w./:@%+=,^-]+$/;
/** After a letter, `$?` may complete the name of a file, such as `key.p12`. */
const STATUS_IN_NAME = /[a-z\d]["']*\$\{?\?/i;
const UNQUOTED_PATTERN = /^[\w./-]*[{*?][\w./{},*?-]*$/;
/** Keeps the place of `""` through brace expansion, where an empty word that was never quoted is dropped. */
const EMPTY_QUOTES = "\0";
/**
 * In `$'…'`, the escapes that every shell reads alike. Of the others, a NUL ends the string, a raw byte may be half a
 * character, and zsh drops a backslash that bash keeps.
 */
const SURE_ESCAPE = /\\([abeEfnrtv\\'"]|x(?!00)[0-7][\da-fA-F]|(?!000)[01][0-7]{2}|u(?!0000)[\da-fA-F]{4})/g;
/** A made word costs more than a listed path, as a program will go on to look it up. */
const WORD_COST = 8;

/** The arguments that a word becomes, after quoting, braces, `~` and globs. */
export function expandWord(word: Word, context: WordContext): string[] {
  if (PLAIN.test(word.text)) return [word.text];
  // Parsing thousands more of these, only to refuse each, would take longer than all the rest.
  if (context.budget.isSpent && UNQUOTED_PATTERN.test(word.text)) return tooManyPaths(word.text, context);
  const [first, second] = word.parts ?? [];
  if (first?.type === "ProcessSubstitution" && !second) {
    context.substitute(first.script);
    return [NULL_DEVICE];
  }
  const pattern = patternOf(word, STATUS_IN_NAME.test(word.text) ? { ...context, status: "*" } : context);
  if (pattern === null || hasUnsureBraces(word, pattern, context)) return [UNKNOWN + word.value];
  const choices = affordBraces(pattern, context.budget);
  if (!choices) return tooManyPaths(word.value, context);
  if (zshReadsOtherwise(pattern, choices)) context.inspector.note("unknown_word", word.text);
  // What a sequence makes is mostly plain, and there may be thousands.
  if (choices.length > 1 && choices.every((choice) => PLAIN.test(choice))) return choices;
  return choices
    .filter((choice) => choice !== "")
    .flatMap((choice) =>
      expandPaths(expandTilde(choice, context.inspector).replaceAll(EMPTY_QUOTES, ""), context.inspector),
    );
}

function tooManyPaths(text: string, { inspector }: WordContext): string[] {
  inspector.note("too_many_paths", text);
  return [UNKNOWN + text];
}

/** An expansion that passes its limit has done that much work first, and is charged for it. */
function affordBraces(pattern: string, budget: Budget): string[] | null {
  if (!hasOpenBrace(pattern)) return [pattern];
  if (budget.isSpent) return null;
  const choices = expandBraces(pattern);
  return budget.spend((choices?.length ?? MAX_PATHS) * WORD_COST) ? choices : null;
}

/**
 * Braces are expanded before variables, so `{$,a}HOME` and `$f{a,b}` name variables that the text does not.
 * And bash drops the braces around `..` and a quoted comma, so `{../a","b}` is `../a,b`.
 */
function hasUnsureBraces({ text }: Word, pattern: string, { inspector }: WordContext): boolean {
  const unsure =
    hasOpenBrace(pattern) &&
    (/\$(\w|[,}]|$)/.test(text) || (pattern.includes("..") && pattern.includes("\\,")));
  if (unsure) inspector.note("unknown_word", text);
  return unsure;
}

function hasOpenBrace(pattern: string): boolean {
  return pattern.includes("{") && pattern.replace(/\\./gs, "").includes("{");
}

/** The value of a word where the shell neither splits nor globs it: an assignment, a `case`, a `[[ ]]`. */
export function expandText(word: Word, context: WordContext): string {
  const pattern = patternOf(word, context);
  if (pattern === null) return UNKNOWN + word.value;
  return unescape(expandTilde(pattern, context.inspector).replaceAll(EMPTY_QUOTES, ""));
}

export function expandHereDocument({ body, delimiter }: HereDoc, context: WordContext): void {
  // It lies beyond the end of its command, so a loop around that does not pay for it.
  context.budget.spend(body.text.length / 64 + (body.parts?.length ?? 0));
  if (body.parts) join(body.parts, true, context);
  else if (!delimiter?.quoted && hasZshExpansion(body.text)) unknown(body.text, context);
}

/** A word with all that was quoted in it escaped by backslashes; null when its value is unknown. */
function patternOf(word: Word, context: WordContext): string | null {
  if (word.parts) return join(word.parts, false, context);
  return hasZshExpansion(word.text) ? unknown(word.text, context) : bare(word.text, context);
}

function join(parts: readonly WordPart[], inQuotes: boolean, context: WordContext): string | null {
  const pieces = parts.map((part, at) =>
    zshExpands(part, parts.slice(at + 1, at + 3))
      ? unknown(part.text, context)
      : pieceOf(part, inQuotes, context),
  );
  return pieces.includes(null) ? null : pieces.join("");
}

function pieceOf(part: WordPart, inQuotes: boolean, context: WordContext): string | null {
  switch (part.type) {
    case "Literal":
      return inQuotes ? escape(part.value) : bare(part.text, context);
    case "SingleQuoted":
      return escape(part.value);
    case "AnsiCQuoted":
      return part.text.replace(SURE_ESCAPE, "").includes("\\")
        ? unknown(part.text, context)
        : escape(part.value);
    case "DoubleQuoted":
      return part.parts.length > 0 ? join(part.parts, true, context) : EMPTY_QUOTES;
    case "Glob":
      return part.parts ? enclose("[", part.parts, "]", context) : part.text;
    case "BraceExpansion":
      return part.parts ? enclose("{", part.parts, "}", context) : bare(part.text, context);
    case "SimpleExpansion":
      if (part.text === "$?") return context.status ?? "0";
      return valueOf(context.variables.get(part.text.slice(1)), part.text, inQuotes, context);
    case "ParameterExpansion":
      if (part.text === "${?}") return context.status ?? "0";
      substituteWithin(part, context);
      return valueOf(context.variables.get(part.text.slice(2, -1)), part.text, inQuotes, context);
    case "CommandExpansion":
      context.substitute(part.script);
      return valueOf(printedText(part), part.text, inQuotes, context);
    default:
      substituteWithin(part, context);
      return unknown(part.text, context);
  }
}

/** The fields in which the parser's nodes hold words and arithmetic. Many are getters, so they cannot be listed. */
const INNER_FIELDS = `parts index operation operand pattern replacement offset length value elements wordlist
  expression left right test consequent alternate initialize update`.split(/\s+/);

/** `${name:-$(command)}` and `$(($(command)))` ask in any case, but the commands in them must still be seen. */
export function substituteWithin(root: object, context: WordContext): void {
  const nodes: unknown[] = [root];
  for (const node of nodes) {
    if (typeof node !== "object" || node === null) continue;
    if (Array.isArray(node)) for (const item of node) nodes.push(item);
    else if ("script" in node) context.substitute(node.script as ParsedScript | undefined);
    else for (const field of INNER_FIELDS) if (field in node) nodes.push(Reflect.get(node, field));
  }
}

function enclose(
  open: string,
  parts: readonly WordPart[],
  close: string,
  context: WordContext,
): string | null {
  const inside = join(parts, false, context);
  return inside === null ? null : open + inside + close;
}

/** Unquoted text. The parser should have left no quote or expansion in it, and is not trusted if it has. */
function bare(text: string, context: WordContext): string | null {
  if (!/[\\$`'"()<>\s;&|]/.test(text)) return text;
  const joined = text.replace(/\\(.)/gs, (pair, character) => (character === "\n" ? "" : pair));
  const active = /[`'"()<>;&| \t\n]|\$[\w{[@*#?$!-]|\\$/.test(joined.replace(/\\./gs, "/"));
  return active ? unknown(text, context) : joined;
}

function valueOf(
  value: string | undefined,
  text: string,
  inQuotes: boolean,
  context: WordContext,
): string | null {
  // Outside quotes the shell splits a value into words and globs them.
  if (value === undefined || !(inQuotes || PLAIN.test(value))) return unknown(text, context);
  return context.budget.spend(value.length / 16) ? escape(value) : unknown(text, context);
}

function unknown(text: string, { inspector }: WordContext): null {
  inspector.note("unknown_word", text);
  return null;
}

function escape(text: string): string {
  return text === "" ? EMPTY_QUOTES : text.replace(/[\\*?[\]{},~!^.:=-]/g, "\\$&");
}

function expandTilde(pattern: string, inspector: Inspector): string {
  if (!pattern.startsWith("~")) return pattern;
  // Another user's home, or an entry of the directory stack, is taken for some folder outside.
  return /^~(\/|$)/.test(pattern) ? escape(homeOf(inspector.disk)) + pattern.slice(1) : `/${pattern}`;
}

function expandPaths(pattern: string, inspector: Inspector): string[] {
  const literal = unescape(pattern);
  if (!hasWildcard(pattern)) return [literal];
  const cwd = pattern.startsWith("/") ? "/" : inspector.cwd;
  const matches =
    inspector.disk && cwd !== null && isOrdinaryPattern(pattern)
      ? expandGlob(inspector.disk, cwd, pattern)
      : "unresolved_path";
  if (typeof matches === "string") {
    inspector.note(matches, literal);
    return [literal];
  }
  for (const { real } of matches) inspector.judge(real, "read");
  return matches.length > 0 ? matches.map(({ word }) => word) : [literal];
}
