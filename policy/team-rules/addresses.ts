// The email addresses, web hosts and IBANs in a text. Each pattern is anchored, so that a scan is linear.
import { domainToASCII } from "node:url";
import type { Part } from "../effects";
import { matchesIn } from "../matches";

export interface Address {
  /** In lower case, but for an IBAN, which is in upper case and has no spaces. */
  value: string;
  kind: "email" | "host" | "iban";
  /** Empty for an IBAN. */
  domain: string;
}

export const MAX_ADDRESSES = 1000;
const MAX_CHARACTERS = 512 * 1024;
/** What one value of an input counts as, so that many small ones are bounded too. */
const CHARACTERS_PER_VALUE = 16;
const CHARACTERS_PER_RECIPIENT = 128;

const URL_AUTHORITY = /:[/\\]{2}([^\s/\\?#"'`<>|]+)/g;
const EMAIL =
  /(?:"[^"@\n]{1,64}"|(?<![\p{L}\p{M}\p{N}._%+'=$!~-])[\p{L}\p{M}\p{N}._%+'=$!~-]+)@([\p{L}\p{M}\p{N}.-]+|\[[\d.]+\])(:[\w~/])?/gu;
const DOTTED_NAME =
  /(?<![\p{L}\p{M}\p{N}_.-])[\p{L}\p{M}\p{N}][\p{L}\p{M}\p{N}-]*\.[\p{L}\p{M}\p{N}.-]+([/(_]?)/gu;
const IBAN = /(?<![a-z\d])[a-z]{2}\d\d(?=((?:[ -]?[a-z\d]){11,31}))/gi;
const NAMED_DOMAIN = /^[^.].*\.([\p{L}\p{M}]{2,}|xn--[a-z\d-]+)$/u;
const IPV4 = /^\d{1,3}(\.\d{1,3}){3}$/;

/** With no scheme, `main.py` and `user.name` are no hosts. These endings are seldom anything else. */
const USUAL_HOST =
  /^www\.|\.(com|net|org|edu|gov|io|ai|co|dev|app|biz|xyz|top|site|online|cloud|tech|me|eu|us|uk|de|fr|nl|ch|ru|cn|jp|br|au|ca|test|example|invalid|internal|onion)$/;
const HOST_FIELD = /(host|hostname|domain|server|url|uri|site|endpoint)s?$/i;
/** There every `@` is an address, since mail servers take far more spellings than a search of prose can. */
const RECIPIENT_FIELD = /(^|[_-])(to|b?cc)$|(recipient|e_?mail|address|attendee)(e?s)?$/i;
const RECIPIENT = /@(?<=([^\s<,;:]{1,64})@)(\[[^\s\]]{1,64}\]|[^\s<>,;:@"'?/\]]+)/g;
/** A word of a network command that is all host, whatever its ending. */
const BARE_HOST = /^[\w.-]+(:\d+)?$/;

const IBAN_COUNTRIES: Record<number, string> = {
  15: "NO",
  16: "BE",
  18: "DK FI FK FO GL NL SD",
  19: "MK SI",
  20: "AT BA EE KZ LT LU MN XK",
  21: "CH HR LI LV",
  22: "BG BH CR DE GB GE IE ME RS VA",
  23: "AE GI IL IQ OM SO TL",
  24: "AD CZ ES MD PK RO SA SE SK TN VG",
  25: "LY PT ST",
  26: "IS TR",
  27: "BI DJ FR GR IT MC MR SM",
  28: "AL AZ BY CY DO GT HN HU LB NI PL SV",
  29: "BR EG PS QA UA",
  30: "JO KW MU YE",
  31: "MT SC",
  32: "LC",
  33: "RU",
};
const IBAN_LENGTHS = new Map(
  Object.entries(IBAN_COUNTRIES).flatMap(([length, codes]) =>
    codes.split(" ").map((code) => [code, Number(length)]),
  ),
);

export interface Scan {
  addresses: Address[];
  /** False when the value was too large to scan, or held too many. */
  isWhole: boolean;
}

/** The addresses in all the text of a JSON value, each once. `anyName` takes every dotted name for a host. */
export function scanAddresses(value: unknown, anyName = false): Scan {
  const found = new Map<string, Address>();
  const queue: [field: string, value: unknown][] = [["", value]];
  let left = MAX_CHARACTERS;
  for (const [field, item] of queue) {
    if (typeof item === "string") {
      const [text, ending] = [item.slice(0, left), field.slice(-16)];
      for (const address of addressesIn(text, anyName || HOST_FIELD.test(ending)))
        found.set(address.value, address);
      for (const address of RECIPIENT_FIELD.test(ending) ? recipientsIn(text) : []) {
        if ((left -= CHARACTERS_PER_RECIPIENT) < 0) break;
        found.set(address.value, address);
      }
      left -= item.length;
    } else if (typeof item === "object" && item !== null) {
      const keys = Array.isArray(item) ? null : Object.keys(item);
      left -= (keys ?? (item as unknown[])).length * CHARACTERS_PER_VALUE;
      if (left < 0) break;
      if (keys) for (const key of keys) queue.push(["", key], [key, (item as Record<string, unknown>)[key]]);
      else for (const child of item as unknown[]) queue.push([field, child]);
    }
    if (left < 0 || found.size > MAX_ADDRESSES) break;
  }
  return {
    addresses: [...found.values()].slice(0, MAX_ADDRESSES),
    isWhole: left >= 0 && found.size <= MAX_ADDRESSES,
  };
}

/** The addresses in commands' words, as the programs get them. */
export function addressesInWords(parts: Part[]): Scan {
  return scanAddresses(
    parts.map(({ words, exactWords = words, effects }) => {
      const isHost = (word: string | null, index: number): boolean =>
        BARE_HOST.test(word ?? "") && !/^(-\w*o|--output)$/.test(exactWords[index - 1] ?? "");
      const hosts = effects.some(({ kind }) => kind === "network") ? exactWords.filter(isHost) : [];
      return { words: exactWords, hosts };
    }),
  );
}

/** An address may hold comments in brackets, and spaces around its `@`. */
function* recipientsIn(given: string): Generator<Address> {
  const text = plain(given)
    .replace(/\([^()@]*\)/g, "")
    .replace(/\s+/g, " ")
    .replace(/ ?@ /g, "@")
    .replace(/ @(?=[^\s@.]+\.)/g, "@");
  for (const [, local = "", written = ""] of text.matchAll(RECIPIENT)) {
    const domain = canonical(written.replace(/[[\])]/g, ""));
    const value = `${local.replace(/^['"[(]+(?=[^"]+$)/, "").toLowerCase()}@${domain}`;
    yield { value, kind: "email", domain };
  }
}

function addressesIn(given: string, anyName: boolean): Address[] {
  if (!/[.@:\d\u0080-\uffff]/.test(given)) return [];
  const found: Address[] = [];
  const addHost = (name: string): void => void found.push({ value: name, kind: "host", domain: name });
  // Each pass blanks what it takes, so that `https://a.test@b.test` is one host, and no email.
  const rest = plain(given)
    .replace(URL_AUTHORITY, (_, authority: string) => {
      const host = /^\[[\da-f:.]+\]|^[\p{L}\p{M}\p{N}_.%-]*/iu.exec(
        authority.slice(authority.lastIndexOf("@") + 1),
      )?.[0];
      if (host && canonical(host)) addHost(canonical(host));
      return " ";
    })
    .replace(EMAIL, (whole: string, written: string, path: string | undefined) => {
      const domain = canonical(written.replace(/[[\]]/g, ""));
      if (!NAMED_DOMAIN.test(domain) && !IPV4.test(written.replace(/[[\]]/g, ""))) return whole;
      const local = whole.slice(0, whole.lastIndexOf("@")).replace(/^(.*=(?=.)|['.]+)/, "");
      if (path && local === "git") addHost(domain);
      else found.push({ value: `${local.toLowerCase()}@${domain}`, kind: "email", domain });
      return " ";
    });
  for (const { 0: whole, 1: next = "" } of matchesIn(rest, DOTTED_NAME)) {
    const name = withoutLastDots(whole.slice(0, whole.length - next.length).toLowerCase());
    const isHost = NAMED_DOMAIN.test(name) && (anyName || next === "/" || (!next && USUAL_HOST.test(name)));
    if (isHost || IPV4.test(name)) addHost(canonical(name));
  }
  for (const { 0: start, 1: following = "" } of matchesIn(rest, IBAN)) {
    const value = ibanAt(start, following);
    if (value) found.push({ value, kind: "iban", domain: "" });
  }
  return found;
}

/** Undoes the usual ways to write an address so that it does not look like one. */
function plain(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .replace(/\\[nrt]|%20|%0[ad]/gi, " ")
    .replace(/\\\//g, "/")
    .replace(/%40|\\u0040|&#64;/g, "@")
    .replaceAll("。", ".");
}

function withoutLastDots(name: string): string {
  let end = name.length;
  while (name[end - 1] === "." || name[end - 1] === "-") end--;
  return name.slice(0, end);
}

/** In punycode, so that a look-alike letter shows. */
function canonical(host: string): string {
  const name = withoutLastDots(host).toLowerCase().slice(-253);
  return domainToASCII(name) || name;
}

/** Its country's length tells where an IBAN that is written in groups ends. */
function ibanAt(start: string, following: string): string | null {
  const length = IBAN_LENGTHS.get(start.slice(0, 2).toUpperCase());
  let iban = start;
  for (const group of following.split(/[ -]/)) if (length && iban.length < length) iban += group;
  if (iban.length !== length) return null;
  // In lower case it may be a hash or an id, which the check digits tell apart.
  return iban === iban.toUpperCase() || hasRightCheckDigits(iban) ? iban.toUpperCase() : null;
}

function hasRightCheckDigits(iban: string): boolean {
  const digits = [...iban.slice(4), ...iban.slice(0, 4)].map((character) => parseInt(character, 36));
  return BigInt(digits.join("")) % 97n === 1n;
}
