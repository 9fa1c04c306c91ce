import { type CelError, type CelInput, type CelValue, isCelError, parse, plan } from "@bufbuild/cel";
import { clip, visible } from "../../visible";
import { check } from "./check";
import { isBudgetSpent, resetBudget, spend, TOO_COSTLY } from "./cost";
import { environment } from "./environment";
import { rewrite } from "./rewrite";
import { type Expr, nodesOf } from "./syntax";
import type { Type, Variable } from "./types";

/** Variables by name. A name such as `command.args` hides that field, and is how one is made an error. */
export type Bindings = Record<string, CelInput | CelError>;

export type Outcome = { value: CelValue; fault?: undefined } | { value?: undefined; fault: string };

export interface Condition {
  source: string;
  variables: Set<Variable>;
  teams: string[];
  /** Evaluates it with each of these in turn, all on one budget. */
  evaluate(each: Bindings[]): Outcome[];
}

/** Throws an error that names the fault, if it has one. */
export function compileCondition(source: string, expected: Type): Condition {
  const expr = parsed(source);
  const { types, variables, teams } = check(expr, expected);
  const steps = nodesOf(expr).length;
  rewrite(expr, types);
  const run = plan(environment, expr);

  function outcome(bindings: Bindings): Outcome {
    if (isBudgetSpent()) return { fault: TOO_COSTLY };
    try {
      spend(steps);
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

  return { source, variables, teams, evaluate };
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
