// Changes a checked condition, in place, to what is evaluated.
import { parse } from "@bufbuild/cel";
import { CHARGE_LOOP, FOLD } from "./environment";
import { childrenOf, type Expr, nodesOf, pathOf } from "./syntax";
import { itemOf, type Type } from "./types";

/** A command's arguments up to the first that is unknown, so that `command.args[0]` can be read before one. */
export const KNOWN_ARGS = "@knownArgs";

const COMPARISONS = ["_==_", "_!=_", "@in", "startsWith", "endsWith", "contains"];

export function rewrite(root: Expr, types: Map<Expr, Type>): void {
  for (const expr of nodesOf(root)) {
    const kind = expr.exprKind;
    const operands = childrenOf(expr);
    const [first] = operands;
    if (!first) continue;
    if (kind.case === "comprehensionExpr") {
      wrap(first, `wrapped(value, ${operands.slice(1).flatMap(nodesOf).length})`, CHARGE_LOOP);
    } else if (kind.case === "callExpr" && COMPARISONS.includes(kind.value.function)) {
      const [fold] = operands.flatMap((operand) => foldOf(types.get(operand)));
      if (fold) operands.forEach((operand) => wrap(operand, "wrapped(value)", fold));
    } else if (
      kind.case === "callExpr" &&
      kind.value.function === "_[_]" &&
      pathOf(first) === "command.args"
    ) {
      first.exprKind = { case: "identExpr", value: { $typeName: "cel.expr.Expr.Ident", name: KNOWN_ARGS } };
    }
  }
}

function foldOf(type: Type | undefined): string[] {
  const item = type && itemOf(type);
  return item?.is === "text" && item.fold ? [FOLD[item.fold]] : [];
}

/** Makes an expression the first argument of a call, whose other arguments the template gives. */
function wrap(expr: Expr, template: string, name: string): void {
  const call = parse(template).expr?.exprKind;
  if (call?.case !== "callExpr") throw new Error(`${template} is no call.`);
  call.value.function = name;
  call.value.args[0] = { ...expr };
  expr.exprKind = call;
}
