import { MAX_PATHS } from "../limits";

const MAX_BRACES = 64;
const MAX_TOTAL_LENGTH = 1024 * 1024;

/** Expands `{a,b}` and `{1..3}` as bash does, in a text with backslash escapes. Null when it is past a limit. */
export function expandBraces(text: string): string[] | null {
  if (!text.includes("{")) return [text];
  return text.replace(/\\./gs, "").split("{").length > MAX_BRACES ? null : expand(text);
}

function expand(text: string): string[] | null {
  const group = firstGroup(text);
  if (!group) return [text];
  const { open, close } = group;
  const middles = expandGroup(text.slice(open + 1, close));
  const tails = middles && expand(text.slice(close + 1));
  if (!middles || !tails) return null;
  const count = middles.length * tails.length;
  if (count > MAX_PATHS || count * text.length > MAX_TOTAL_LENGTH) return null;
  const head = text.slice(0, open);
  return middles.flatMap((middle) => tails.map((tail) => head + middle + tail));
}

function firstGroup(text: string): { open: number; close: number } | null {
  for (let open = 0; open < text.length; open++) {
    if (text[open] === "\\") open++;
    else if (text[open] === "{" && !(open === 0 && text[1] === "}")) {
      const close = closingBrace(text, open);
      if (close !== -1) return { open, close };
    }
  }
  return null;
}

/** Bash passes over a closing brace until it has seen a comma or `..`, so `{a}b,c}` is one group. */
function closingBrace(text: string, open: number): number {
  let level = 0;
  let separated = false;
  for (let at = open + 1; at < text.length; at++) {
    const character = text[at];
    if (character === "\\") at++;
    else if (character === "{") level++;
    else if (character === "}" && level > 0) level--;
    else if (character === "}" && separated) return at;
    else if (level === 0 && (character === "," || (text.startsWith("..", at) && text[at + 2] !== "}"))) {
      separated = true;
    }
  }
  return -1;
}

function expandGroup(body: string): string[] | null {
  if (!body.replace(/\\./gs, "").includes(",")) return expandSequence(body);
  const words: string[] = [];
  for (const choice of splitChoices(body)) {
    const expanded = expand(choice);
    if (!expanded || words.push(...expanded) > MAX_PATHS) return null;
  }
  return words;
}

function splitChoices(body: string): string[] {
  const choices: string[] = [];
  let level = 0;
  let start = 0;
  for (let at = 0; at < body.length; at++) {
    const character = body[at];
    if (character === "\\") at++;
    else if (character === "{") level++;
    else if (character === "}" && level > 0) level--;
    else if (character === "," && level === 0) {
      choices.push(body.slice(start, at));
      start = at + 1;
    }
  }
  return [...choices, body.slice(start)];
}

function expandSequence(body: string): string[] | null {
  const [, from, to, stride] = /^([-+]?\d+|[a-z])\.\.([-+]?\d+|[a-z])(?:\.\.([-+]?\d+))?$/i.exec(body) ?? [];
  if (from === undefined || to === undefined || /\d/.test(from) !== /\d/.test(to)) return [`{${body}}`];
  const numeric = /\d/.test(from);
  // Between the capitals and the small letters lie a backslash and a backtick, which bash goes on to interpret.
  if (!numeric && from < "a" !== to < "a") return null;
  const [first, last] = numeric ? [Number(from), Number(to)] : [from.charCodeAt(0), to.charCodeAt(0)];
  const step = (Math.abs(Number(stride ?? 1)) || 1) * (last < first ? -1 : 1);
  const length = Math.floor((last - first) / step) + 1;
  if (![first, last, step].every(Number.isSafeInteger) || length > MAX_PATHS || body.length > 64) return null;
  const width = [from, to].some((end) => /^-?0\d/.test(end)) ? Math.max(from.length, to.length) : 0;
  return Array.from({ length }, (_, index) => {
    const value = first + index * step;
    if (!numeric) return String.fromCharCode(value);
    return value < 0 ? `-${String(-value).padStart(width - 1, "0")}` : String(value).padStart(width, "0");
  });
}
