// Models take only some characters in a tool's name, so clients put `_` in place of the others. A tool that
// its server calls `payments.refund` thus reaches the gate under several names.
import type { Operation } from "./types";

/** What Claude Code replaces, and what clients that also refuse a hyphen do. */
const REPLACED = [/[^\w-]/g, /\W/g];

/** The name itself, and each name that a client makes of it. */
export function spellingsOf(name: string): string[] {
  return [name, ...REPLACED.map((characters) => name.replace(characters, "_"))];
}

/** For what allows: `called` is the tool that someone has `written` down. */
export function isSpellingOf(called: string, written: string): boolean {
  return spellingsOf(written).includes(called);
}

/** For what holds back: it also holds when it was written in a client's spelling. */
export function mayBeSameTool(left: string, right: string): boolean {
  return isSpellingOf(left, right) || isSpellingOf(right, left);
}

export interface Declaration {
  name: string;
  operation: Operation;
  approvals: number;
}

const MILDEST_FIRST: Operation[] = ["read", "create", "update", "delete"];

/** What holds for a call: the gravest of the declarations that it may fall under, with the most approvals. */
export function declarationFor<Declared extends Declaration>(
  tool: string,
  declarations: readonly Declared[],
): Declared | null {
  const holdsBack = ({ operation, approvals }: Declared) => operation !== "read" || approvals > 1;
  const harm = ({ operation, name }: Declared) =>
    MILDEST_FIRST.indexOf(operation) * 2 + Number(name === tool);
  const holding = declarations
    .filter((declared) => (holdsBack(declared) ? mayBeSameTool : isSpellingOf)(tool, declared.name))
    .sort((left, right) => harm(right) - harm(left));
  const [gravest] = holding;
  return gravest ? { ...gravest, approvals: Math.max(...holding.map(({ approvals }) => approvals)) } : null;
}
