import type { parse } from "@bufbuild/cel";

export type Expr = NonNullable<ReturnType<typeof parse>["expr"]>;

export function childrenOf({ exprKind: kind }: Expr): Expr[] {
  const present = (...children: (Expr | undefined)[]): Expr[] =>
    children.filter((child) => child !== undefined);
  switch (kind.case) {
    case "selectExpr":
      return present(kind.value.operand);
    case "callExpr":
      return present(kind.value.target, ...kind.value.args);
    case "listExpr":
      return kind.value.elements;
    case "structExpr":
      return kind.value.entries.flatMap(({ keyKind, value }) =>
        present(keyKind.case === "mapKey" ? keyKind.value : undefined, value),
      );
    case "comprehensionExpr": {
      const { iterRange, accuInit, loopCondition, loopStep, result } = kind.value;
      return present(iterRange, accuInit, loopCondition, loopStep, result);
    }
    default:
      return [];
  }
}

/** An expression and all below it, the deepest first. */
export function nodesOf(expr: Expr): Expr[] {
  const nodes = [expr];
  for (const node of nodes) nodes.push(...childrenOf(node));
  return nodes.reverse();
}

export function textOf(expr: Expr | undefined): string | null {
  const constant = expr?.exprKind.case === "constExpr" ? expr.exprKind.value.constantKind : null;
  return constant?.case === "stringValue" ? constant.value : null;
}

/** `command.args` for that expression, and null for any but a variable and its fields. */
export function pathOf(expr: Expr | undefined): string | null {
  const kind = expr?.exprKind;
  if (kind?.case === "identExpr") return kind.value.name;
  const parent = kind?.case === "selectExpr" && !kind.value.testOnly ? pathOf(kind.value.operand) : null;
  return parent !== null && kind?.case === "selectExpr" ? `${parent}.${kind.value.field}` : null;
}
