import type { ParsedScript } from "unbash";
import { MAX_DEPTH } from "../limits";

let parser: typeof import("unbash") | undefined;

/** The parser is loaded on first use, as the hook starts afresh for each call and most calls are not shell. */
export function parse(source: string): ParsedScript {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  parser ??= require("unbash") as typeof import("unbash");
  return parser.parse(source);
}

const OPENING_BRACKET = /(?:[ \t]|\\\n)*\(/y;

/** The parser drops a `(` after a command's name in silence. Bash refuses it, and to zsh it starts a pattern. */
export function hasStrayBracket(source: string, afterName: number): boolean {
  OPENING_BRACKET.lastIndex = afterName;
  return OPENING_BRACKET.test(source);
}

/** The parser gives up past this depth. */
const PARSER_MAX_NESTING = 256;
const CHARACTERS_PER_UNIT = 200;
const OPERATOR_COST = 8;

/** The most that parsing can take from a budget: each substitution or here-document may reread all of the text. */
export function costToParse(source: string): number {
  const rereads = Math.min(countOf(/[$<>]\(|\$[{[]|<</g, source), PARSER_MAX_NESTING);
  return (source.length * rereads) / CHARACTERS_PER_UNIT;
}

/** The most that judging a text's own words and commands can take. */
export function costToRead(source: string): number {
  return countOf(/[ \t]+|[$"'\\*?]/g, source) + countOf(/[;&|({`<>\n]/g, source) * OPERATOR_COST;
}

function countOf(pattern: RegExp, text: string): number {
  return text.match(pattern)?.length ?? 0;
}

const MAX_REREAD_CHARACTERS = 200_000;

const BRACKET = /[$<>]?\(|\$\{|[)}]/g;
/** Inside a substitution, a bracket closes nothing if it is escaped, quoted, in a comment or in a `case`. */
const BRACKET_OR_COVER = new RegExp(
  String.raw`${BRACKET.source}|\\.|'[^'\n]*'|"(\\.|[^"\\\n])*"|\x60[^\x60\n]*\x60|(?<=[\s(])#.*|\bcase\s+\S{1,99}\s+in\b|\besac\b`,
  "g",
);

/**
 * The parser reads a text again for each substitution around it, and takes seconds over thousands of them.
 * This only estimates the depth, so it refuses only a text that both looks too deep and would be slow.
 */
export function isTooDeepToParse(source: string): boolean {
  const maxDepth = Math.max(MAX_DEPTH, MAX_REREAD_CHARACTERS / source.length);
  if (source.length <= maxDepth) return false;
  const open: { closer: string; outerDepth: number }[] = [];
  for (let at = 0, depth = 0; depth <= maxDepth;) {
    const pattern = depth > 0 ? BRACKET_OR_COVER : BRACKET;
    pattern.lastIndex = at;
    const token = pattern.exec(source)?.[0];
    if (token === undefined) return false;
    at = pattern.lastIndex;
    if (token === open.at(-1)?.closer) depth = open.pop()?.outerDepth ?? 0;
    else if (token === "(") open.push({ closer: ")", outerDepth: depth });
    else if (token.startsWith("case")) open.push({ closer: "esac", outerDepth: depth });
    else if (/^[$<>]/.test(token)) open.push({ closer: token === "${" ? "}" : ")", outerDepth: depth++ });
  }
  return true;
}
