// Finds in a parsed condition what could only fail, or never match, once it is in force.
import { quoted } from "../../visible";
import { didYouMean } from "../nearest";
import { compilePattern, environment } from "./environment";
import { childrenOf, type Expr, textOf } from "./syntax";
import { ANY, BOOL, itemOf, NUMBER, TEXT, type Type, type Variable, VARIABLES } from "./types";

export interface Checked {
  types: Map<Expr, Type>;
  variables: Set<Variable>;
  /** The teams that it compares with a person's. */
  teams: string[];
}

type Scope = ReadonlyMap<string, Type>;
type Node<Case> = Extract<Expr["exprKind"], { case: Case }>["value" &
  keyof Extract<Expr["exprKind"], { case: Case }>];

const TYPE_NAMES = ["int", "uint", "double", "bool", "string", "bytes", "list", "map", "null_type", "type"];
const MACROS = ["has", "all", "exists", "exists_one", "filter", "map"];
const FUNCTIONS = [...environment.funcs].filter(({ name }) => /^[a-z]/.test(name));
const EQUALITY = ["_==_", "_!=_", "@in"];
const ORDER = ["_<_", "_<=_", "_>_", "_>=_"];
const LOGIC = ["_&&_", "_||_", "!_"];
const CONSTANTS: Record<string, Type> = {
  stringValue: TEXT,
  boolValue: BOOL,
  int64Value: NUMBER,
  uint64Value: NUMBER,
  doubleValue: NUMBER,
};
const RESULTS: Record<string, Type> = { bool: BOOL, int: NUMBER, double: NUMBER };
const NAMES: Record<Type["is"], string> = {
  any: "anything",
  bool: "true or false",
  number: "a number",
  text: "text",
  time: "a time",
  list: "a list",
  map: "a map",
  record: "a map",
};

/** Throws an error that names the first fault. */
export function check(root: Expr, expected: Type): Checked {
  const checked: Checked = { types: new Map(), variables: new Set(), teams: [] };

  function typeOf(expr: Expr | undefined, scope: Scope): Type {
    if (!expr) return ANY;
    const type = infer(expr, scope);
    checked.types.set(expr, type);
    return type;
  }

  function infer(expr: Expr, scope: Scope): Type {
    const kind = expr.exprKind;
    if (kind.case === "constExpr") return CONSTANTS[kind.value.constantKind.case ?? ""] ?? ANY;
    if (kind.case === "identExpr") return variable(kind.value.name, scope);
    if (kind.case === "comprehensionExpr") return loop(kind.value, scope);
    const operands = childrenOf(expr).map((child) => typeOf(child, scope));
    const [first = ANY] = operands;
    if (kind.case === "callExpr") return call(kind.value, childrenOf(expr), operands);
    if (kind.case === "listExpr")
      return { is: "list", of: operands.every(({ is }) => is === first.is) ? first : ANY };
    if (kind.case === "selectExpr") {
      const field = fieldOf(first, kind.value.field);
      return kind.value.testOnly ? BOOL : field;
    }
    if (kind.case === "structExpr" && kind.value.messageName)
      throw new Error(`There is no type ${quoted(kind.value.messageName)}.`);
    return { is: "map", of: ANY };
  }

  function variable(name: string, scope: Scope): Type {
    const local = scope.get(name) ?? (TYPE_NAMES.includes(name) ? ANY : null);
    if (local) return local;
    if (!isVariable(name)) {
      const names = [...Object.keys(VARIABLES), ...scope.keys(), "true", "false", "null"];
      const hint = didYouMean(
        name,
        names.filter((known) => !known.startsWith("@")),
      );
      throw new Error(`There is no variable ${quoted(name)}.${hint}`);
    }
    checked.variables.add(name);
    return VARIABLES[name];
  }

  function loop(node: Node<"comprehensionExpr">, scope: Scope): Type {
    if (isVariable(node.iterVar))
      throw new Error(`${quoted(node.iterVar)} is taken: give the item another name.`);
    const range = typeOf(node.iterRange, scope);
    if (!["any", "list", "map", "record"].includes(range.is))
      throw new Error(`Only a list or a map has items, and this is ${NAMES[range.is]}.`);
    const inner = new Map(scope)
      .set(node.iterVar, range.is === "list" ? range.of : ANY)
      .set(node.accuVar, typeOf(node.accuInit, scope));
    typeOf(node.loopCondition, inner);
    return typeOf(node.result, inner.set(node.accuVar, typeOf(node.loopStep, inner)));
  }

  function call(node: Node<"callExpr">, operands: Expr[], types: Type[]): Type {
    const name = node.function;
    const [left = ANY, right = ANY] = types;
    if (/^[a-z]/i.test(name)) return functionResult(node, left);
    if (LOGIC.includes(name)) types.forEach((type) => assertIs(BOOL, type, `Each side of ${symbolOf(name)}`));
    if (name === "@in" && right.is === "text")
      throw new Error("`in` looks in a list or a map. For text, write `a.contains(b)`.");
    if (EQUALITY.includes(name) || ORDER.includes(name)) {
      const other = name !== "@in" ? right : right.is === "list" ? right.of : ANY;
      if (left.is !== "any" && other.is !== "any" && NAMES[left.is] !== NAMES[other.is])
        throw new Error(`${symbolOf(name)} compares ${NAMES[left.is]} with ${NAMES[other.is]}.`);
      compareConstants(left, operands[1]);
      compareConstants(right, operands[0]);
    }
    if (name === "_[_]") return indexed(left, operands[1]);
    // `filter` and `map` are built of these two.
    if (name === "_+_" && left.is === "list") return right;
    if (name === "_?_:_") return right.is === types[2]?.is ? right : ANY;
    return [...LOGIC, ...EQUALITY, ...ORDER].includes(name) ? BOOL : ANY;
  }

  function compareConstants(type: Type, other: Expr | undefined): void {
    const item = itemOf(type);
    if (item.is !== "text" || !other) return;
    for (const text of (other.exprKind.case === "listExpr" ? childrenOf(other) : [other]).map(textOf)) {
      if (text !== null && item.namesTeam) checked.teams.push(text);
      if (text !== null && item.values && !item.values.includes(text))
        throw new Error(`It is never ${quoted(text)}.${didYouMean(text, item.values.filter(Boolean))}`);
    }
  }

  assertIs(expected, typeOf(root, new Map()), "It");
  return checked;
}

function isVariable(name: string): name is Variable {
  return Object.hasOwn(VARIABLES, name);
}

function symbolOf(operator: string): string {
  return quoted(operator.replace(/[_@]/g, ""));
}

function assertIs(expected: Type, found: Type, subject: string): void {
  if (found.is !== "any" && found.is !== expected.is)
    throw new Error(`${subject} must give ${NAMES[expected.is]}, and gives ${NAMES[found.is]}.`);
}

function fieldOf(type: Type, name: string): Type {
  if (type.is === "any") return ANY;
  if (type.is === "map") return type.of;
  if (type.is !== "record") throw new Error(`There is no field ${quoted(name)} in ${NAMES[type.is]}.`);
  const field = Object.hasOwn(type.fields, name) ? type.fields[name] : null;
  if (!field)
    throw new Error(`There is no field ${quoted(name)}.${didYouMean(name, Object.keys(type.fields))}`);
  return field;
}

function indexed(type: Type, index: Expr | undefined): Type {
  const key = textOf(index);
  if (key !== null) return fieldOf(type, key);
  return type.is === "list" || type.is === "map" ? type.of : ANY;
}

function functionResult({ function: name, target, args }: Node<"callExpr">, first: Type): Type {
  if (name === "has") throw new Error("`has` takes a field, as in `has(input.amount)`.");
  if (MACROS.includes(name)) throw new Error(`${quoted(name)} is written as in \`paths.${name}(p, …)\`.`);
  const named = FUNCTIONS.filter((func) => func.name === name);
  const [example] = named;
  if (!example) {
    const hint = didYouMean(name, [...MACROS, ...FUNCTIONS.map((func) => func.name)]);
    throw new Error(`There is no function ${quoted(name)}.${hint}`);
  }
  const fitting = named.filter((func) => !func.target === !target && func.arguments.length === args.length);
  if (fitting.length === 0) {
    const form = `${example.target ? "value." : ""}${name}(${example.arguments.map((type) => type.name).join(", ")})`;
    throw new Error(`${quoted(name)} is written as ${quoted(form)}.`);
  }
  if (first.is === "list" && fitting.every((func) => func.target?.name === "string"))
    throw new Error(`${quoted(name)} takes text, and this is a list. Use \`in\` or \`exists\`.`);
  if (name === "matches") checkPattern(textOf(args[0]));
  return RESULTS[example.result.name] ?? ANY;
}

function checkPattern(pattern: string | null): void {
  if (pattern === null) throw new Error("`matches` takes a pattern that is written out, in quotes.");
  try {
    compilePattern(pattern);
  } catch (error) {
    throw new Error(`${quoted(pattern)} is no RE2 pattern: ${(error as Error).message}.`, { cause: error });
  }
}
