// CEL holds `"9000" == 9000` false and `"9000" != 9000` true. Either would let a call slip past a rule.
import { type CelList, celType, type CelValue, isCelList, isCelMap, isCelUint } from "@bufbuild/cel";
import { CHARACTERS_PER_UNIT, spend } from "./cost";

type Equals = (left: CelValue, right: CelValue) => boolean;

/** `==` and `in`, made errors where the types differ. `standard` is the library's own `==`. */
export function strictComparisons(standard: Equals): {
  equals: Equals;
  isIn: (value: CelValue, list: CelList) => boolean;
} {
  function equals(left: CelValue, right: CelValue): boolean {
    if (typeof left === "string" && typeof right === "string") {
      spend(Math.min(left.length, right.length) / CHARACTERS_PER_UNIT);
      return left === right;
    }
    if (left === null || right === null) return left === right;
    if (typeOf(left) !== typeOf(right)) throw mismatch(left, right);
    spend(sizeOf(right));
    if (isCelList(left) && isCelList(right))
      return left.size === right.size && [...left].every((item, at) => equals(item, right.get(at) ?? null));
    return standard(left, right);
  }

  function isIn(value: CelValue, list: CelList): boolean {
    spend(list.size);
    let unlike: CelValue = null;
    for (const item of list) {
      if (item !== null && value !== null && typeOf(item) !== typeOf(value)) unlike = item;
      else if (equals(value, item)) return true;
    }
    if (unlike !== null) throw mismatch(value, unlike);
    return false;
  }

  return { equals, isIn };
}

function typeOf(value: CelValue): string {
  const isNumber = typeof value === "number" || typeof value === "bigint" || isCelUint(value);
  return isNumber ? "number" : celType(value).name;
}

function mismatch(left: CelValue, right: CelValue): Error {
  return new Error(`it compares a ${typeOf(left)} with a ${typeOf(right)}`);
}

/** Spends as it counts, so that a huge value stops it early. */
function sizeOf(value: CelValue): number {
  if (isCelList(value) || isCelMap(value)) for (const item of value.values()) spend(sizeOf(item));
  return typeof value === "string" || value instanceof Uint8Array
    ? value.length / CHARACTERS_PER_UNIT + 1
    : 1;
}
