import type { EffectKind } from "../effects";
import { type Description, readEach } from "./program";

export const awk: Description = {
  options: { text: "-F -v --field-separator --assign", unknown_option: "-f= --file=" },
  strict: true,
  exact: true,
  stopsAtOperand: true,
  operands(args, { inspector }) {
    const [program = "", ...rest] = args.has("-f --file") ? ["", ...args.operands] : args.operands;
    const tokens = tokenize(program);
    const faults = tokens ? faultsOf(tokens) : [["unknown_syntax", program] as const];
    for (const [kind, subject] of faults) inspector.note(kind, subject);
    // Such a program may open any file that it names.
    for (const token of faults.length > 0 ? (tokens ?? []) : [])
      if (token.startsWith('"')) inspector.judgeName(token.slice(1, -1), "read");
    readEach(
      rest.filter((word) => !/^[A-Za-z_]\w*=/.test(word)),
      inspector,
    );
  },
};

const TOKEN =
  /[ \t]+|\\\n|#.*|"(?:\\.|[^"\\\n])*"|[A-Za-z_]\w*|[\d.]+(?:[eE][-+]?\d+)?|\|\||&&|\+\+|--|[<>]=|[^"\\]/y;
/** Versions of awk disagree on whether a `/` in brackets ends the expression, so none may stand there. */
const REGULAR_EXPRESSION =
  /\/(?:\\.|\[\^?\]?(?:\[:\w+:\]|\[(?![:.=])|\\[^/\]\n]|[^[\]\\/\n])*\]|[^[\\/\n])*\//y;
const KEYWORD = /^(print|printf|return|in|else|do|case|exit|delete)$/;
const CONTROL = /^(if|while|for|switch)$/;
/** Stands for the bracket that closes the head of an `if` or a loop. */
const END_OF_HEAD = "head)";
/** After these, versions of awk disagree on whether a `/` divides. */
const UNSURE = new Set(["++", "--", "length", "getline", END_OF_HEAD]);

const REACHES_OUT = new Map<string, EffectKind>([
  ["system", "runs_program"],
  ["|", "runs_program"],
  // gawk loads a file or calls a function by a name that is made at run time.
  ["@", "runs_program"],
  ["extension", "runs_program"],
  ["ENVIRON", "reads_environment"],
  ["ARGV", "listed_paths"],
  ["SYMTAB", "listed_paths"],
]);
const STANDARD_STREAM = /^"\/dev\/(stdout|stderr|null)"$/;

/** Null for a program that some version of awk may read otherwise. */
function tokenize(source: string): string[] | null {
  const tokens: string[] = [];
  const heads: boolean[] = [];
  for (let at = 0; at < source.length;) {
    const last = tokens.at(-1) ?? "";
    if (source[at] === "/" && UNSURE.has(last)) return null;
    const pattern = source[at] === "/" && !endsOperand(last) ? REGULAR_EXPRESSION : TOKEN;
    pattern.lastIndex = at;
    const token = pattern.exec(source)?.[0];
    if (token === undefined) return null;
    at += token.length;
    // A name may start right where a number ends, and versions of awk disagree on where `0xf` ends.
    if (/^[\d.]/.test(token) && /[a-z_]/i.test(source.charAt(at))) return null;
    if (token === "(") heads.push(CONTROL.test(last));
    if (!/^([ \t#]|\\\n)/.test(token)) tokens.push(token === ")" && heads.pop() ? END_OF_HEAD : token);
  }
  return tokens;
}

function endsOperand(token: string): boolean {
  return /^([\w."\])]|\/.|\+\+|--)/.test(token) && !KEYWORD.test(token);
}

/** A `>` compares, unless it stands in a `print` and outside brackets. So does a `<`, unless it follows `getline`. */
function faultsOf(tokens: string[]): (readonly [EffectKind, string])[] {
  const faults: [EffectKind, string][] = [];
  let depth = 0;
  let printDepth: number | null = null;
  let getsLine = false;
  for (const [at, token] of tokens.entries()) {
    const kind = REACHES_OUT.get(token);
    if (kind) faults.push([kind, token]);
    if (token === "(" || token === "[") depth++;
    else if (token === ")" || token === "]" || token === END_OF_HEAD) depth--;
    else if (token === "print" || token === "printf") printDepth = depth;
    else if (token === "getline") getsLine = true;
    else if (token === "<" && getsLine) faults.push(["listed_paths", "getline"]);
    else if (token === ">" && printDepth !== null && depth <= printDepth && !isToStream(tokens, at))
      faults.push(["writing_option", ">"]);
    else if (/^[;{}]$/.test(token) || (token === "\n" && depth === 0 && endsOperand(tokens[at - 1] ?? "")))
      [printDepth, getsLine] = [null, false];
  }
  return faults;
}

function isToStream(tokens: string[], at: number): boolean {
  return STANDARD_STREAM.test(tokens[at + 1] ?? "") && /^[;}\n]$/.test(tokens[at + 2] ?? "");
}
