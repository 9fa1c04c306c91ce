// Patterns come from the agent, so they are never turned into regular expressions that could backtrack.

const ANY_RUN = Symbol("any run of items");
type Token<Item> = typeof ANY_RUN | ((item: Item) => boolean);
export type Matcher = (text: string) => boolean;

/** A function, since making these would slow each start of the hook. */
const classes = () =>
  new Map([
    ["alpha", /\p{L}/u],
    ["alnum", /[\p{L}\p{N}]/u],
    ["word", /[\p{L}\p{N}_]/u],
    ["upper", /\p{Lu}/u],
    ["lower", /\p{Ll}/u],
    ["digit", /\d/],
    ["xdigit", /[\da-f]/i],
    ["space", /\s/],
    ["blank", /[ \t]/],
    ["punct", /[\p{P}\p{S}]/u],
    ["cntrl", /\p{Cc}/u],
    ["graph", /[^\p{Cc}\s]/u],
    ["print", /\P{Cc}/u],
    ["ascii", /\p{ASCII}/u],
  ]);
const MAX_BRACKET_LENGTH = 256;

export function hasWildcard(pattern: string): boolean {
  return /[*?[]/.test(pattern) && /[*?]|\[[^[]*\]/.test(pattern.replace(/\\./gs, "_"));
}

export function unescape(pattern: string): string {
  return pattern.includes("\\") ? pattern.replace(/\\(.)/gs, "$1") : pattern;
}

/** Matches one file name against `*`, `?`, brackets and backslash escapes. */
export function nameMatcher(pattern: string): Matcher {
  if (!/[*?[\\]/.test(pattern)) return (name) => name === pattern;
  if (/^\*[^*?[\\]*$/.test(pattern)) return (name) => name.endsWith(pattern.slice(1));
  const tokens = tokenize([...pattern]);
  return (name) => matches(tokens, [...name]);
}

/** Matches a relative path, where a `**` segment stands for any number of folders. */
export function pathMatcher(pattern: string): Matcher {
  const tokens = pattern.split("/").map((segment) => (segment === "**" ? ANY_RUN : nameMatcher(segment)));
  // A last `**` means all that is inside, and not the folder itself.
  if (tokens.at(-1) === ANY_RUN) tokens.push(() => true);
  return (path) => matches(tokens, path.split("/"));
}

function matches<Item>(tokens: Token<Item>[], items: Item[]): boolean {
  let token = 0;
  let retry: { token: number; item: number } | null = null;
  for (let item = 0; item < items.length;) {
    const test = tokens[token];
    if (test === ANY_RUN) retry = { token: ++token, item };
    else if (test?.(items[item] as Item)) [token, item] = [token + 1, item + 1];
    else if (retry) [token, item] = [retry.token, ++retry.item];
    else return false;
  }
  while (tokens[token] === ANY_RUN) token++;
  return token === tokens.length;
}

function tokenize(characters: string[]): Token<string>[] {
  const tokens: Token<string>[] = [];
  for (let at = 0; at < characters.length; at++) {
    const character = characters[at];
    const bracket = character === "[" ? readBracket(characters, at) : null;
    if (bracket) {
      tokens.push(bracket.test);
      at = bracket.end;
    } else if (character === "*") {
      if (tokens.at(-1) !== ANY_RUN) tokens.push(ANY_RUN);
    } else if (character === "?") {
      tokens.push(() => true);
    } else {
      const literal = character === "\\" ? (characters[++at] ?? "\\") : character;
      tokens.push((item) => item === literal);
    }
  }
  return tokens;
}

function readBracket(characters: string[], open: number): { test: Matcher; end: number } | null {
  const negated = characters[open + 1] === "!" || characters[open + 1] === "^";
  const first = open + (negated ? 2 : 1);
  const members: Matcher[] = [];
  const readCharacter = (): string => (characters[at] === "\\" ? characters[++at] : characters[at]) ?? "";
  let at = first;
  for (; at < characters.length; at++) {
    if (characters[at] === "]" && at > first) {
      return { test: (item) => members.some((member) => member(item)) !== negated, end: at };
    }
    const named = characters[at] === "[" && /^\[:(\w+):\]/.exec(characters.slice(at, at + 10).join(""));
    if (named) {
      const pattern = classes().get(named[1] ?? "");
      members.push((item) => pattern?.test(item) ?? false);
      at += named[0].length - 1;
      continue;
    }
    const low = readCharacter();
    const isRange = characters[at + 1] === "-" && characters[at + 2] !== "]";
    if (isRange) at += 2;
    const high = isRange ? readCharacter() : low;
    members.push((item) => item >= low && item <= high);
  }
  return null;
}

/** Whether the matchers here read a pattern as other programs do, and quickly. */
export function isOrdinaryPattern(pattern: string): boolean {
  return !pattern.includes("[") || (pattern.length <= MAX_BRACKET_LENGTH && !/\[.*\[[.=]/s.test(pattern));
}
