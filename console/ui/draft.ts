import { useState } from "react";
import { fieldInWords } from "./words";

/** What someone else has saved since the editing began. */
export interface Conflict {
  label: string;
  from: string;
  to: string;
}

export interface Draft<Values> {
  values: Values;
  /** Only the values that differ from the saved ones. */
  changes: Partial<Values>;
  dirty: boolean;
  set: (edits: Partial<Values>) => void;
  /** Drops the edits that there were at this render, and keeps any made since. */
  discard: () => void;
  /** Nothing may be saved while there is one. */
  conflicts: Conflict[];
  /** Takes their changes in. A list gets both people's edits, and any other field that both changed gets theirs. */
  merge: () => void;
}

/** A field's label, or that and how to say its value. */
export type FieldWords<Values> = {
  [Field in keyof Values]?: string | [label: string, say: (value: Values[Field]) => string];
};

interface DraftOptions<Values> {
  words?: FieldWords<Values>;
  /** Only `changes` are saved, so someone else's change to another field is no conflict. */
  partial?: boolean;
}

function same(left: unknown, right: unknown): boolean {
  return JSON.stringify(left) === JSON.stringify(right);
}

function say(value: unknown): string {
  if (typeof value === "boolean") return value ? "on" : "off";
  return (Array.isArray(value) ? value.join(", ") : String(value ?? "")) || "none";
}

function merged(base: unknown, theirs: unknown, mine: unknown): unknown {
  const isNames = (list: unknown): list is string[] =>
    Array.isArray(list) && list.every((item) => typeof item === "string");
  if (same(base, theirs)) return mine;
  if (!isNames(base) || !isNames(theirs) || !isNames(mine)) return theirs;
  const isRemoved = (name: string): boolean =>
    base.includes(name) && !(theirs.includes(name) && mine.includes(name));
  return [...new Set([...theirs, ...mine])].filter((name) => !isRemoved(name));
}

/** Edits laid over saved values. Until the first edit it follows what others save, and after that it tells of it. */
export function useDraft<Values extends object>(
  saved: Values,
  { words = {}, partial }: DraftOptions<Values> = {},
): Draft<Values> {
  type Field = keyof Values & string;
  const [{ base, edits }, setState] = useState({ base: saved, edits: {} as Partial<Values> });
  const pick = (fields: Field[], valueOf: (field: Field) => unknown): Partial<Values> =>
    Object.fromEntries(fields.map((field) => [field, valueOf(field)])) as Partial<Values>;

  const fields = Object.keys(saved) as Field[];
  const edited = fields.filter((field) => field in edits && !same(edits[field], saved[field]));
  const changes = pick(edited, (field) => edits[field]);
  const dirty = edited.length > 0;
  // An edit that has been saved is over, and must not come back when someone else changes the value.
  const isOver = (field: Field): boolean => !edited.includes(field) && (partial || !dirty || field in edits);
  const followed = { ...base, ...pick(fields.filter(isOver), (field) => saved[field]) };
  if (edited.length < Object.keys(edits).length || !same(followed, base))
    setState({ base: followed, edits: changes });

  function conflictIn(field: Field): Conflict {
    const given: FieldWords<Values>[Field] = words[field];
    const [label, sayValue] = Array.isArray(given)
      ? given
      : [(given as string | undefined) ?? fieldInWords(field), say];
    return { label, from: sayValue(base[field]), to: sayValue(saved[field]) };
  }

  return {
    values: { ...saved, ...changes },
    changes,
    dirty,
    set: (more) => setState((state) => ({ ...state, edits: { ...state.edits, ...more } })),
    discard: () =>
      setState((state) => {
        const later = fields.filter(
          (field) => field in state.edits && !same(state.edits[field], edits[field]),
        );
        return { base: { ...state.base, ...changes }, edits: pick(later, (field) => state.edits[field]) };
      }),
    conflicts: fields.filter((field) => !same(followed[field], saved[field])).map(conflictIn),
    merge: () =>
      setState({
        base: saved,
        edits: pick(edited, (field) => merged(base[field], saved[field], edits[field])),
      }),
  };
}
