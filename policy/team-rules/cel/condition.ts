import { type CelError, type CelInput, type CelValue, isCelError, parse, plan } from "@bufbuild/cel";
import { clip, visible } from "../../visible";
import { check } from "./check";
import { isBudgetSpent, resetBudget, spend, TOO_COSTLY } from "./cost";
import { environment, sizeOfPattern } from "./environment";
import { rewrite } from "./rewrite";
import { childrenOf, type Expr, nodesOf, textOf } from "./syntax";
import type { Type, Variable } from "./types";

/** Variables by name. A name such as `command.args` hides that field, and is how one is made an error. */
export type Bindings = Record<string, CelInput | CelError>;

export type Outcome = { value: CelValue; fault?: undefined } | { value?: undefined; fault: string };

export interface Condition {
  source: string;
  variables: Set<Variable>;
  teams: string[];
  /** How many instructions its patterns compile to. */
  patternSize: number;
  /** Evaluates it with each of these in turn, all on one budget. */
  evaluate(each: Bindings[]): Outcome[];
}

const MAX_NESTING = 16;
/** Far from what the stack holds, so that a file which compiled once always does. */
const MAX_DEPTH = 100;

/** Throws an error that names the fault, if it has one. */
export function compileCondition(source: string, expected: Type): Condition {
  checkNesting(source);
  const expr = parsed(source);
  checkDepth(expr, 1);
  const { types, variables, teams } = check(expr, expected);
  const nodes = nodesOf(expr);
  const patternSize = nodes.reduce((sum, node) => sum + patternSizeOf(node), 0);
  rewrite(expr, types);
  const run = plan(environment, expr);

  function outcome(bindings: Bindings): Outcome {
    if (isBudgetSpent()) return { fault: TOO_COSTLY };
    try {
      spend(nodes.length);
      const value = run(bindings as Record<string, CelInput>);
      if (isBudgetSpent()) return { fault: TOO_COSTLY };
      return isCelError(value) ? { fault: inPlainWords(value.message) } : { value };
    } catch (error) {
      return { fault: (error as Error).message };
    }
  }

  function evaluate(each: Bindings[]): Outcome[] {
    // A missing field makes an Error, whose stack trace would cost more than the whole condition.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    resetBudget();
    const outcomes = each.map(outcome);
    Error.stackTraceLimit = stackTraceLimit;
    return outcomes;
  }

  return { source, variables, teams, patternSize, evaluate };
}

/** Before parsing, whose time grows fast with depth. */
function checkNesting(source: string): void {
  let depth = 0;
  for (const character of source.replace(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/g, "")) {
    if ("([{".includes(character) && ++depth > MAX_NESTING)
      throw new Error(`Its brackets are nested past the limit of ${MAX_NESTING}.`);
    if (")]}".includes(character)) depth--;
  }
}

function checkDepth(expr: Expr, depth: number): void {
  if (depth > MAX_DEPTH) throw new Error(`It chains more than the limit of ${MAX_DEPTH} operations.`);
  for (const child of childrenOf(expr)) checkDepth(child, depth + 1);
}

function patternSizeOf({ exprKind: kind }: Expr): number {
  const pattern =
    kind.case === "callExpr" && kind.value.function === "matches" ? textOf(kind.value.args.at(-1)) : null;
  return pattern === null ? 0 : sizeOfPattern(pattern);
}

function parsed(source: string): Expr {
  try {
    const { expr } = parse(source);
    if (expr) return expr;
  } catch (error) {
    const { location } = error as { location?: { start: { offset: number } } };
    const rest = source.slice(location?.start.offset ?? 0).trim();
    const where = rest ? `at \`${visible(rest.slice(0, 30))}\`` : "to its end";
    throw new Error(`It cannot be read as CEL ${where}.${hintFor(rest)}`, { cause: error });
  }
  throw new Error("It is empty.");
}

function hintFor(rest: string): string {
  if (/^=(?!=)/.test(rest)) return " Compare with `==`.";
  if (/^(and|or|not)\b/i.test(rest)) return " Write `&&`, `||` and `!`.";
  return /^[“”‘’]/.test(rest) || /^[=!]=\s*[“”‘’]/.test(rest) ? " Use straight quotes." : "";
}

function inPlainWords(message: string): string {
  const plain = message
    .replace(
      /^found no matching overload for '?[_@]?(.+?)_?'? applied to '(.*)'$/,
      (_, name, types: string) => {
        const names = types.split(/[(),. ]+/).filter((type) => type && !/^(dyn|google|protobuf)$/.test(type));
        return `\`${name}\` cannot take ${names.map((type) => type.replace(/^(u?int|double)$/, "number")).join(" and ")}`;
      },
    )
    .replace(/^field not found: (.*)$/s, "there is no field `$1`")
    .replace(/^index (\d+) out of bounds.*/, "there is no item $1");
  return visible(clip(plain, 160));
}
