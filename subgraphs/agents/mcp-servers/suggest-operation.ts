import type { Operation } from "../../../policy";

/** The gravest first, so that `create_or_delete` counts as a deletion. */
const VERBS: [Operation, string[]][] = [
  ["delete", ["delete", "remove", "destroy", "drop", "purge", "erase"]],
  ["update", ["update", "edit", "set", "rename", "move", "patch", "modify", "replace"]],
  ["create", ["create", "add", "new", "insert", "send", "post"]],
];

interface Hints {
  readOnlyHint?: unknown;
  destructiveHint?: unknown;
}

/** A read runs without asking, so a name alone never suggests one: the server must say so. */
export function suggestOperation(name: string, { readOnlyHint, destructiveHint }: Hints): Operation {
  if (readOnlyHint === true) return "read";
  const words = name.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
  const [named] = VERBS.find(([, verbs]) => verbs.some((verb) => words.includes(verb))) ?? [];
  if (named) return named;
  if (destructiveHint === true) return "delete";
  return destructiveHint === false ? "create" : "update";
}
