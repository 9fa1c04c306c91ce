import type { AndOr, CompoundList, For, If, ParsedScript, Pipeline, PipelineNode, Statement } from "unbash";
import type { Part } from "../effects";
import { type Budget, MAX_COMMAND_BYTES, MAX_DEPTH } from "../limits";
import type { Disk } from "../paths/disk";
import { UNKNOWN } from "../inspector";
import { judgeCommand } from "./command";
import { judgeCondition } from "./conditions";
import { either, type Location, merge, NOWHERE, type Outcome, union, unmoved } from "./directory";
import { costToParse, costToRead, isTooDeepToParse, parse } from "./parse";
import { mayFail, redirect } from "./redirects";
import { addFault, judgeWords, type Scope } from "./scope";
import { expandText, expandWord, substituteWithin } from "./words";

/** Loop variables that no shell or program reads. zsh ties `path` and its like to `PATH`. */
const HARMLESS_VARIABLE = /^(?!(.*path|.*_proxy|npm_.*)$)([a-z][a-z\d_]*|[A-Z])$/;
const MAX_ROUNDS = 64;

/** Lists the parts of a shell command. Only the kinds of node named here can be in range. */
export function inspectShell(source: string, disk: Disk | null, budget: Budget): Part[] {
  const scope: Scope = {
    disk,
    budget,
    parts: [],
    source,
    within: undefined,
    depth: 0,
    variables: new Map(),
    nested,
  };
  const whole = { pos: 0, end: source.length };
  if (source.length > MAX_COMMAND_BYTES || Buffer.byteLength(source) > MAX_COMMAND_BYTES) {
    addFault(whole, "too_long", "", scope);
  } else if (source.includes("\0")) {
    addFault(whole, "unparsed", "a NUL character", scope);
  } else if (isTooDeepToParse(source)) {
    addFault(whole, "too_deep", "", scope);
  } else if (!budget.spend(costToParse(source) + (disk ? 0 : costToRead(source)))) {
    addFault(whole, "too_complex", "", scope);
  } else {
    const start = disk && {
      logical: disk.files.cwd,
      real: disk.resolve("/", disk.files.cwd),
      previous: null,
    };
    walkScript(parse(source), start ?? NOWHERE, scope);
  }
  return scope.parts;
}

function nested(script: ParsedScript | string, from: Location, scope: Scope): void {
  const whole = { pos: 0, end: scope.source.length };
  if (scope.depth >= MAX_DEPTH) return addFault(whole, "too_deep", "", scope);
  const cost =
    typeof script === "string"
      ? script.length + costToParse(script)
      : costToParse(scope.source.slice(script.pos, script.end));
  // One that costs nothing is judged even once the budget is spent, so that a push or a secret in it is still seen.
  if (cost > 0 && !scope.budget.spend(cost)) return addFault(whole, "too_complex", "", scope);
  walkScript(typeof script === "string" ? parse(script) : script, from, deeper(scope));
}

function walkScript(script: ParsedScript, from: Location, scope: Scope): void {
  const message = script.errors?.[0]?.message;
  if (message !== undefined)
    addFault(script, /nesting/i.test(message) ? "too_deep" : "unparsed", message, scope);
  walkList(script, [from], message === undefined ? scope : { ...scope, isBroken: true });
}

function deeper(scope: Scope): Scope {
  return { ...scope, depth: scope.depth + 1 };
}

function walkList({ commands }: { commands: readonly Statement[] }, from: Location[], scope: Scope): Outcome {
  let outcome = unmoved(from);
  for (const { command, background } of commands) {
    const here = either(outcome);
    const next =
      command.type === "AndOr" ? walkAndOr(command, here, scope) : walk(command, here, false, scope);
    outcome = background ? unmoved(here) : next;
  }
  return outcome;
}

/** Walks a branch from where it can be reached. One that cannot be reached is still judged, but moves nothing. */
function branch(
  reached: Location[],
  otherwise: Location[],
  walkFrom: (from: Location[]) => Outcome,
): Outcome {
  if (reached.length > 0) return walkFrom(reached);
  walkFrom(otherwise);
  return unmoved([]);
}

function walkAndOr({ commands, operators }: AndOr, from: Location[], scope: Scope): Outcome {
  let outcome: Outcome = { succeeded: from, failed: [] };
  for (const [index, command] of commands.entries()) {
    const { succeeded, failed } = outcome;
    const onFailure = operators[index - 1] === "||";
    const next = branch(onFailure ? failed : succeeded, from, (here) => walk(command, here, false, scope));
    outcome = merge(next, onFailure ? { succeeded, failed: [] } : { succeeded: [], failed });
  }
  return outcome;
}

function walk(node: PipelineNode, from: Location[], piped: boolean, scope: Scope): Outcome {
  switch (node.type) {
    case "Command":
      return from.map((location) => judgeCommand(node, location, piped, scope)).reduce(merge);
    case "Pipeline":
      return walkPipeline(node, from, scope);
    case "Redirected": {
      judgeWords(node, from, scope, (context) => redirect(node.redirects, false, context));
      const outcome = walk(node.command, from, false, scope);
      return node.redirects.some(mayFail) ? merge(outcome, { succeeded: [], failed: from }) : outcome;
    }
    default:
      if (scope.depth < MAX_DEPTH) return walkCompound(node, from, deeper(scope));
      addFault(node, "too_deep", "", scope);
      return unmoved(from);
  }
}

function walkPipeline({ commands, prefixes }: Pipeline, from: Location[], scope: Scope): Outcome {
  const outcomes = commands.map((command, index) => walk(command, from, index > 0, scope));
  const last = outcomes.at(-1) ?? unmoved(from);
  // Bash runs the last command of several in a subshell, and zsh does not.
  if (outcomes.length > 1) return unmoved(union(from, either(last)));
  return prefixes.some(({ type }) => type === "Negation") ? unmoved(either(last)) : last;
}

function walkCompound(node: PipelineNode, from: Location[], scope: Scope): Outcome {
  switch (node.type) {
    case "Subshell":
      walkList(node.body, from, scope);
      return unmoved(from);
    case "BraceGroup":
      return walkList(node.body, from, scope);
    case "If":
      return walkIf(node, from, scope);
    case "For":
      return walkFor(node, from, scope);
    case "While":
      return walkRepeated([node.clause, node.body], from, scope);
    case "Case": {
      const words = [node.word, ...node.items.flatMap(({ pattern }) => pattern)];
      judgeWords(node, from, scope, (context) => words.forEach((word) => expandText(word, context)));
      return unmoved(
        node.items.reduce((here, { body }) => union(here, either(walkList(body, here, scope))), from),
      );
    }
    case "TestCommand":
      judgeWords(node, from, scope, (context) => judgeCondition(node.expression, context));
      return unmoved(from);
    default:
      return walkUnknown(node, from, scope);
  }
}

function walkIf(node: If, from: Location[], scope: Scope): Outcome {
  let outcome = unmoved([]);
  let remaining = from;
  for (const { clause, then } of [node, ...node.elif]) {
    const tested = branch(remaining, from, (here) => walkList(clause, here, scope));
    outcome = merge(
      outcome,
      branch(tested.succeeded, from, (here) => walkList(then, here, scope)),
    );
    remaining = tested.failed;
  }
  return merge(
    outcome,
    branch(remaining, from, (here) => walkList(node.else ?? { commands: [] }, here, scope)),
  );
}

/** A loop over words that are plain from the text is judged once for each of them. */
function walkFor(node: For, from: Location[], scope: Scope): Outcome {
  const name = node.name.text;
  const words = node.wordlist ?? [];
  const values: string[] = [];
  judgeWords(node, from, scope, (context) => {
    if (!HARMLESS_VARIABLE.test(name) || scope.variables.has(name))
      context.inspector.note("environment", name);
    for (const word of words) for (const value of expandWord(word, context)) values.push(value);
  });
  const isPlain =
    values.length > 0 &&
    values.length <= MAX_ROUNDS &&
    !values.some((value) => value.includes(UNKNOWN)) &&
    !words.some(({ parts }) => parts?.some(({ type }) => type === "Glob"));
  if (!isPlain) return walkRepeated([node.body], from, scope);
  let here = from;
  for (const value of values) {
    if (!affordsRound(node.body, scope)) break;
    const variables = new Map(scope.variables).set(name, value);
    here = union(here, either(walkList(node.body, here, { ...scope, variables })));
  }
  return unmoved(here);
}

/** A body that moves the shell could take it anywhere in later rounds, and one that writes may meet its own files. */
function walkRepeated(lists: CompoundList[], from: Location[], scope: Scope): Outcome {
  const round = (start: Location[]): Location[] =>
    lists.reduce((here, list) => union(here, either(walkList(list, here, scope))), start);
  const firstPart = scope.parts.length;
  const after = round(from);
  const moved = after.length > from.length || after[0] !== from[0];
  const wrote = scope.parts
    .slice(firstPart)
    .some(({ effects }) => effects.some(({ kind }) => kind === "write"));
  if (!(moved || wrote) || !lists.every((list) => affordsRound(list, scope))) return unmoved(after);
  return unmoved(round(moved ? union(after, [NOWHERE]) : after));
}

function affordsRound(body: CompoundList, scope: Scope): boolean {
  const end = scope.isBroken ? scope.source.length : body.end;
  const affordable = scope.budget.spend(4 * Math.max(1, end - body.pos));
  if (!affordable) addFault(body, "too_complex", "", scope);
  return affordable;
}

const UNKNOWN_SYNTAX: Partial<Record<PipelineNode["type"], string>> = {
  Function: "a function",
  Coproc: "coproc",
  Select: "select",
  ArithmeticFor: "for ((…))",
  ArithmeticCommand: "((…))",
};

/** It asks in any case. Its body is still walked, so that a push or a secret in it is seen. */
function walkUnknown(node: PipelineNode, from: Location[], scope: Scope): Outcome {
  addFault(node, "unknown_syntax", UNKNOWN_SYNTAX[node.type] ?? node.type, scope);
  judgeWords(node, from, scope, (context) => substituteWithin(node, context));
  const body = "body" in node && typeof node.body === "object" ? node.body : null;
  if (body?.type === "CompoundList") walkList(body, from, scope);
  else if (body) walk(body, from, false, scope);
  return unmoved(from);
}
