import { merge } from "node-diff3";
import { useState } from "react";
import { EMPTY_RULES } from "../../policy/team-rules/add-rule";
import type { Draft } from "../ui";
import type { Rules } from "./rules";

export interface RulesDraft extends Omit<Draft<Rules>, "changes"> {
  /** The text on which the editing began. */
  base: string;
}

/** A revision's text as the editor holds it. */
export function editable(source: string): string {
  return source.replace(/\r\n?/g, "\n") || EMPTY_RULES;
}

/** Lines that both have changed stand between git's conflict markers, with which the file cannot be saved. */
function merged(mine: string, base: string, theirs: string): string {
  const label = { a: "yours", b: "theirs" };
  return merge(mine.split("\n"), base.split("\n"), theirs.split("\n"), { label }).result.join("\n");
}

/** As `useDraft`, for one long text: two people's edits are merged line by line. */
export function useRulesDraft(inForce: Rules): RulesDraft {
  const saved = editable(inForce.source);
  const [edit, setEdit] = useState<{ text: string; base: string; revision: number } | null>(null);
  if (edit && (edit.text === saved || edit.text === edit.base)) setEdit(null);
  const { text, base, revision } = edit ?? { text: saved, base: saved, revision: inForce.revision };
  const theirs = {
    label: "The rules file",
    from: `revision ${revision}`,
    to: `revision ${inForce.revision}`,
  };
  return {
    values: { source: text, revision: inForce.revision },
    base,
    dirty: edit !== null,
    set: ({ source = text }) => setEdit({ text: source, base, revision }),
    discard: () => setEdit(null),
    conflicts: base === saved ? [] : [theirs],
    merge: () => setEdit({ text: merged(text, base, saved), base: saved, revision: inForce.revision }),
  };
}
