import type { ParsedScript } from "unbash";
import type { EffectKind, Part } from "../effects";
import type { Budget } from "../limits";
import type { Disk } from "../paths/disk";
import { Inspector } from "../inspector";
import { clip } from "../visible";
import type { Location } from "./directory";
import { recordOfWords } from "./record";
import type { WordContext } from "./words";

export interface Position {
  pos: number;
  end: number;
}

/** What the walk carries down into a node. */
export interface Scope {
  disk: Disk | null;
  budget: Budget;
  /** The call's parts so far, in the order that they would run. */
  parts: Part[];
  /** The text that positions refer to. */
  source: string;
  /** The span of every part, when `source` is not the call's own text but a script inside it. */
  within: Part["span"];
  depth: number;
  /** Set within a script that has a syntax error, where a node that never closes has no true end. */
  isBroken?: true;
  variables: ReadonlyMap<string, string>;
  /** Judges a nested script, which cannot move the shell that runs it. */
  nested(script: ParsedScript | string, from: Location, scope: Scope): void;
}

const MAX_TEXT_LENGTH = 300;

export function spanOf({ pos, end }: Position, scope: Scope): Part["span"] {
  return scope.within ?? { start: pos, end };
}

/** `assignments` are the `NAME=value` words before a command. */
export function addPart(
  node: Position,
  words: string[],
  inspector: Inspector,
  scope: Scope,
  assignments: string[] = [],
): void {
  const text = scope.source.slice(node.pos, node.end);
  scope.parts.push({
    // Padding must not push a word out of sight.
    text: clip(text.length > 80 ? text.replace(/\s{4,}/g, " ") : text, MAX_TEXT_LENGTH),
    span: spanOf(node, scope),
    ...recordOfWords(words, assignments),
    folder: inspector.folder,
    effects: inspector.effects,
  });
}

export function addFault(node: Position, kind: EffectKind, subject: string, scope: Scope): void {
  const inspector = new Inspector(null, null);
  inspector.note(kind, subject);
  addPart(node, [], inspector, scope);
}

export function wordContext(node: Position, from: Location, scope: Scope): WordContext {
  const inspector = new Inspector(scope.disk, from.real);
  return {
    inspector,
    budget: scope.budget,
    variables: scope.variables,
    substitute(script) {
      if (!script) return inspector.note("too_deep", "");
      const { source } = script;
      scope.nested(
        script,
        from,
        source === undefined ? scope : { ...scope, source, within: spanOf(node, scope) },
      );
    },
  };
}

/** Judges words that belong to no simple command, from each folder that the shell may be in. */
export function judgeWords(
  node: Position,
  from: Location[],
  scope: Scope,
  judge: (context: WordContext) => void,
): void {
  for (const location of from) {
    const context = wordContext(node, location, scope);
    judge(context);
    if (context.inspector.effects.length > 0) addPart(node, [], context.inspector, scope);
  }
}
