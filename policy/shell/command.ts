import type { Assignment, Command } from "unbash";
import { MAX_DEPTH } from "../limits";
import { runProgram, unwrap } from "../programs";
import { judgeAssignment } from "../programs/wrappers";
import { Inspector, UNKNOWN } from "../inspector";
import { changeDirectory, type Location, NOWHERE, type Outcome, unmoved } from "./directory";
import { hasStrayBracket } from "./parse";
import { mayFail, redirect } from "./redirects";
import { addPart, type Scope, spanOf, wordContext } from "./scope";
import { expandText, expandWord, substituteWithin, type WordContext } from "./words";

/** Builtins that ask, and after which the shell could be anywhere. */
const MAY_MOVE = new Set(["pushd", "popd", "eval", "source", ".", "builtin"]);

/** Judges one simple command, run from one folder. */
export function judgeCommand(node: Command, from: Location, piped: boolean, scope: Scope): Outcome {
  const context = wordContext(node, from, scope);
  const { inspector } = context;
  if (node.name && hasStrayBracket(scope.source, node.name.end))
    inspector.note("unparsed", "a `(` after its name");
  const assignments = node.prefix.flatMap((prefix) =>
    prefix.type === "Assignment" ? assign(prefix, context) : [],
  );
  const words = (node.name ? [node.name, ...node.args] : []).flatMap((word) =>
    word.type === "Word" ? expandWord(word, context) : assign(word, context),
  );
  const hasInput = redirect(node.redirects, piped, context);
  if (words[0] === "cd") {
    const outcome = changeDirectory(words.slice(1), from, inspector);
    addPart(node, words, inspector, scope);
    return node.redirects.some(mayFail) ? { ...outcome, failed: [from] } : outcome;
  }
  run({ node, from, hasInput, assignments }, words, inspector, scope);
  const mayMove = MAY_MOVE.has(words[0] ?? "") || (words[0] === "command" && words.includes("cd"));
  return unmoved(mayMove ? [from, NOWHERE] : [from]);
}

function assign(node: Assignment, context: WordContext): string {
  const { name, value, index, text } = node;
  judgeAssignment(name, context.inspector);
  if (index || value.type !== "Word") {
    context.inspector.note("unknown_syntax", text);
    substituteWithin(node, context);
    return UNKNOWN + text;
  }
  return `${name}=${expandText(value, context)}`;
}

interface Setting {
  node: Command;
  from: Location;
  hasInput: boolean;
  assignments: string[];
}

/** A command that this one would start is a part of its own, so that no house command covers both. */
function run(setting: Setting, wrapped: string[], inspector: Inspector, scope: Scope): void {
  const { node, from, hasInput, assignments } = setting;
  const words = unwrap(wrapped, inspector);
  addPart(node, words, inspector, scope, assignments);
  if (scope.depth > MAX_DEPTH) return inspector.note("too_deep", "");
  runProgram(words, {
    inspector,
    hasInput,
    start(inner) {
      // Each wrapper has all the words after it judged again.
      if (scope.depth > 0 && !scope.budget.spend(inner.length)) return inspector.note("too_complex", "");
      run(setting, inner, new Inspector(inspector.disk, inspector.cwd), { ...scope, depth: scope.depth + 1 });
    },
    interpret: (source) =>
      scope.nested(source, from, { ...scope, source, within: spanOf(node, scope), variables: new Map() }),
  });
}
