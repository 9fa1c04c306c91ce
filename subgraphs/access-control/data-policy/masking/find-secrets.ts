import { LRUCache } from "lru-cache";
import { RE2JS } from "re2js";
import { matchesIn } from "../../../../policy/matches";
import type { Redact } from "../../../../schema";
import { bySecretlint, type Range } from "./secretlint";

const VARIABLE = "(?:SECRET|TOKEN|PASSWORD|PASSWD|_PASS|_PWD|_KEY|_KEY_BASE|APIKEY)";
const VALUE = String.raw`([^\s"'\\$<{(\[][^\s"'\\]{7,})`;
const QUOTED_VALUE = String.raw`["']([^\s"'\\$<{(\[][^\n"'\\]{6,200}[^\s"'\\])(?= ?["'])`;
/** Where source code could stand too, a digit and no call, index or member tell a secret from a name. */
const BARE_VALUE = String.raw`(?=[^\s&;,]{0,200}\d)([\w+/=@#%^*!~-]{8,200})(?=[\s"'&;]|$)`;
const ASSIGNED_VALUE = `(?: ?["'])? ?[:=] {0,2}(?:${QUOTED_VALUE}|${BARE_VALUE})`;
/** How the name of a secret's field ends, in any letter case. */
export const FIELD =
  "(?:password|passwd|secret|(?:api|private|secret_?access)[_-]?key|(?:access|auth|refresh|session)[_-]?token)";
const KEY_EDGE = "[A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----";

/** What Secretlint lacks. The secret is the pattern's group that matched, if it has any. */
const MORE_CREDENTIALS = [
  /\bcs[lkgto]_[\w-]{43}/dg,
  /\b[sr]k_(?:live|test)_\w{16,}/dg,
  /\bsk-(?:ant|proj)-[\w-]{20,}/dg,
  /\bAIza[\w-]{35}/dg,
  /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/dg,
  /\bauthorization"?: {0,2}"?(?:bearer|basic|token) ([\w.~+/=-]{8,})/dgi,
  /:\/\/[^\s:/@]{0,100}:([^\s/@$"][^\s/"]{3,200})@/dg,
  new RegExp(String.raw`(?:${VARIABLE}|--password|--token)=["']?${VALUE}`, "dg"),
  new RegExp(String.raw`${FIELD} ?": {0,2}"${VALUE}`, "dgi"),
  new RegExp(
    String.raw`(?:--(?:password|token) ["']?|\s(?:-u|--user) ["']?[\w.@-]{1,100}:)${BARE_VALUE}`,
    "dg",
  ),
  new RegExp(VARIABLE + ASSIGNED_VALUE, "dg"),
  new RegExp(FIELD + ASSIGNED_VALUE, "dgi"),
  // Secretlint knows only a long key that is whole. Tools cut files short, and number their lines.
  new RegExp(
    String.raw`-----BEGIN ${KEY_EDGE}(?:[\s\d→:|+-]{1,20}[A-Za-z\d+/=]{16,}){1,200}(?:[^-]{0,60}-----END ${KEY_EDGE})?`,
    "dg",
  ),
];

function* byMorePatterns(text: string): Generator<Range> {
  for (const pattern of MORE_CREDENTIALS) {
    for (const { indices } of matchesIn(text, pattern)) {
      const range = indices?.findLast(Boolean);
      if (range) yield range;
    }
  }
}

const CARD_NUMBER =
  /(?<!\w|\d\.)[2-6]\d{3}(?:\d{9,15}|([ -])\d{4}\1\d{4}\1\d{4}|([ -])\d{6}\2\d{4,5})(?!\w)/g;

function passesLuhn(number: string): boolean {
  const digits = [...number.replace(/\D/g, "")].reverse().map(Number);
  const weighted = digits.map((digit, place) => (place % 2 ? digit * 2 - (digit > 4 ? 9 : 0) : digit));
  return weighted.reduce((sum, digit) => sum + digit) % 10 === 0;
}

function* cardNumbers(text: string): Generator<Range> {
  for (const { 0: number, index } of matchesIn(text, CARD_NUMBER))
    if (passesLuhn(number)) yield [index, index + number.length];
}

const compiled = new LRUCache<string, RE2JS>({
  max: 200,
  memoMethod: (pattern) => RE2JS.compile(pattern, RE2JS.MULTILINE),
});

function* byOwnPattern(text: string, pattern: string): Generator<Range> {
  const matcher = compiled.memo(pattern).matcher(text);
  while (matcher.find()) if (matcher.end() > matcher.start()) yield [matcher.start(), matcher.end()];
}

/** An escaped line end or a colour ends in a letter, which would hide the start of the next word. */
// eslint-disable-next-line no-control-regex
const ESCAPES = /\\[nrt]|\\(?=")|(?:\x1b|\\u001b)\[[\d;]{0,20}m/g;

/** In order, with those that overlap joined. */
export function findSecrets(text: string, redact: Redact): Range[] {
  const plain = text.replace(ESCAPES, (escape) => " ".repeat(escape.length));
  const found = [
    ...(redact.credentials ? [...bySecretlint(plain), ...byMorePatterns(plain)] : []),
    ...(redact.cardNumbers ? cardNumbers(plain) : []),
    ...redact.patterns.flatMap((pattern) => [...byOwnPattern(text, pattern)]),
  ];
  const joined: Range[] = [];
  for (const [start, end] of found.sort(([a], [b]) => a - b)) {
    const last = joined.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else joined.push([start, end]);
  }
  return joined;
}
