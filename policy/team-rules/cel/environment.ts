// The functions that a condition may call: the library's, with a cost, and made to suit JSON's numbers.
import {
  celEnv,
  type CelFunc,
  celFunc,
  celMethod,
  CelScalar,
  type CelValue,
  isCelError,
  isCelList,
  isCelMap,
  listType,
} from "@bufbuild/cel";
import { strings } from "@bufbuild/cel/ext";
import { RE2JS } from "@bufbuild/re2";
import { LRUCache } from "lru-cache";
import { strictComparisons } from "./compare";
import { CHARACTERS_PER_UNIT, spend } from "./cost";

const { BOOL, BYTES, DOUBLE, DYN, INT, STRING } = CelScalar;
const LIST = listType(DYN);

/** What `rewrite.ts` puts into a condition. No one can write these names. */
export const CHARGE_LOOP = "@chargeLoop";
export const FOLD = { case: "@foldCase", toolName: "@foldToolName" };

/** Their results can be far larger than their operands. */
const MULTIPLYING = ["replace", "join"];
/** How many of a pattern's instructions, or a needle's characters, cost as much as one pass over a text. */
const INSTRUCTIONS_PER_PASS = 32;
const NEEDLE_PER_PASS = 256;
/** Reading a time in a named zone builds a formatter. */
const TIME_ZONE_COST = 500;

const standard = celEnv({
  funcs: strings.filter(({ name }) => name !== "format" && name !== "strings.quote"),
});

const patterns = new LRUCache<string, RE2JS>({ max: 2000, memoMethod: (pattern) => RE2JS.compile(pattern) });

/** Throws on a pattern that RE2 does not take. */
export function compilePattern(pattern: string): RE2JS {
  return patterns.memo(pattern);
}

export function sizeOfPattern(pattern: string): number {
  return compilePattern(pattern).re2().prog.numInst();
}

function matches(this: string, pattern: string): boolean {
  spend(this.length * Math.ceil(sizeOfPattern(pattern) / INSTRUCTIONS_PER_PASS));
  return compilePattern(pattern).test(this);
}

function lengthOf(value: CelValue | undefined): number {
  if (typeof value === "string" || value instanceof Uint8Array) return value.length;
  if (!isCelList(value)) return 0;
  spend(value.size);
  return [...value].reduce<number>(
    (sum, item) => sum + (typeof item === "string" ? item.length : 0),
    value.size,
  );
}

function costOf({ name }: CelFunc, target: CelValue | undefined, args: CelValue[]): number {
  if (name.startsWith("get")) return TIME_ZONE_COST;
  const operands = args.reduce<number>((sum, arg) => sum + lengthOf(arg), 0);
  const passes = 1 + operands / (MULTIPLYING.includes(name) ? 1 : NEEDLE_PER_PASS);
  return (lengthOf(target) * passes + operands) / CHARACTERS_PER_UNIT;
}

function withCost(func: CelFunc): CelFunc {
  function run(target: CelValue | undefined, args: CelValue[]): CelValue {
    spend(costOf(func, target, args));
    const result = func.call(0, target, args);
    // The library's message would quote the value, which may be a secret.
    if (result === undefined || isCelError(result)) throw new Error(`\`${func.name}\` cannot take its value`);
    return result;
  }
  return func.target
    ? celMethod(func.name, func.target, func.arguments, DYN, function (...args) {
        return run(this, args);
      })
    : celFunc(func.name, func.arguments, DYN, (...args) => run(undefined, args));
}

function readsText({ name, target, arguments: args }: CelFunc): boolean {
  return (
    name === "join" || (name !== "@in" && [target, ...args].some((type) => type === STRING || type === BYTES))
  );
}

/** A JSON number is a double and `2` is an int, which CEL will not multiply. */
const MIXED_ARITHMETIC = Object.entries<(left: number, right: number) => number>({
  "_+_": (left, right) => left + right,
  "_-_": (left, right) => left - right,
  "_*_": (left, right) => left * right,
  "_/_": (left, right) => left / right,
  "_%_": (left, right) => left % right,
}).flatMap(([name, operate]) => {
  const finite = (left: number | bigint, right: number | bigint): number => {
    const result = operate(Number(left), Number(right));
    // Every comparison with NaN is false, which would pass for an answer.
    if (!Number.isFinite(result)) throw new Error("it divides by zero, or its number is too large");
    return result;
  };
  return [
    celFunc(name, [DOUBLE, DOUBLE], DOUBLE, finite),
    celFunc(name, [DOUBLE, INT], DOUBLE, finite),
    celFunc(name, [INT, DOUBLE], DOUBLE, finite),
  ];
});

/** The library reads "" as 0 and "ten" as NaN. */
function toDouble(text: string): number {
  spend(text.length / CHARACTERS_PER_UNIT);
  const number = text.trim() === "" ? NaN : Number(text);
  if (!Number.isFinite(number)) throw new Error("`double` cannot take its value");
  return number;
}

/** The library reads "" as 0. */
function toInt(text: string): bigint {
  if (!/^[+-]?\d{1,18}$/.test(text)) throw new Error("`int` cannot take its value");
  return BigInt(text);
}

function folding(name: string, fold: (text: string) => string): CelFunc {
  const folded = (value: CelValue): CelValue => (typeof value === "string" ? fold(value) : value);
  return celFunc(name, [DYN], DYN, (value) => {
    spend(lengthOf(value) / CHARACTERS_PER_UNIT);
    return isCelList(value) ? [...value].map(folded) : folded(value);
  });
}

const { equals, isIn } = strictComparisons(
  (left, right) => standard.funcs.find("_==_")?.call(0, undefined, [left, right]) === true,
);

export const environment = celEnv({
  funcs: [
    ...[...standard.funcs].filter(readsText).map(withCost),
    ...MIXED_ARITHMETIC,
    celFunc("double", [STRING], DOUBLE, toDouble),
    celFunc("int", [STRING], INT, toInt),
    celMethod("matches", STRING, [STRING], BOOL, matches),
    celFunc("_==_", [DYN, DYN], BOOL, equals),
    celFunc("_!=_", [DYN, DYN], BOOL, (left, right) => !equals(left, right)),
    celFunc("@in", [DYN, LIST], BOOL, isIn),
    // The library chains lists, so that reading one made by `map` overflows the stack.
    celFunc("_+_", [LIST, LIST], LIST, (left, right) => {
      spend((left.size + right.size) / 8);
      return [...left, ...right];
    }),
    celFunc(CHARGE_LOOP, [DYN, INT], DYN, (range, steps) => {
      if (isCelList(range) || isCelMap(range)) spend(range.size * Number(steps));
      return range;
    }),
    folding(FOLD.case, (text) => text.toLowerCase()),
    folding(FOLD.toolName, (text) => text.toLowerCase().replace(/\W/g, "_")),
  ],
});
