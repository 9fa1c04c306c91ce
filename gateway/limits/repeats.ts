import { type DocumentNode, type FieldNode, Kind, type SelectionSetNode } from "graphql";

/**
 * A field that is selected more than `most` times in one place. Validation compares each of them with every
 * other. Fragments must have no cycle, and the query's cost must be within its limit.
 */
export function findRepeatedField({ definitions }: DocumentNode, most: number): string | undefined {
  const fragments = new Map(
    definitions.flatMap((each) =>
      each.kind === Kind.FRAGMENT_DEFINITION ? [[each.name.value, each.selectionSet]] : [],
    ),
  );

  function findIn(merged: SelectionSetNode[]): string | undefined {
    const sets = new Set(merged);
    const fields = new Map<string, FieldNode[]>();
    for (const { selections } of sets) {
      for (const selection of selections) {
        if (selection.kind === Kind.FIELD) {
          const name = (selection.alias ?? selection.name).value;
          const same = [...(fields.get(name) ?? []), selection];
          if (same.length > most) return name;
          fields.set(name, same);
        } else {
          const inner =
            "selectionSet" in selection ? selection.selectionSet : fragments.get(selection.name.value);
          if (inner) sets.add(inner);
        }
      }
    }
    for (const same of fields.values()) {
      const found = findIn(same.flatMap(({ selectionSet }) => selectionSet ?? []));
      if (found) return found;
    }
    return undefined;
  }

  return definitions
    .map((each) => (each.kind === Kind.OPERATION_DEFINITION ? findIn([each.selectionSet]) : undefined))
    .find(Boolean);
}
