import { Button, Group, Text } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { type PropsWithChildren, type ReactNode, useState } from "react";
import classes from "./forms.module.css";

export interface Draft<Values> {
  values: Values;
  /** Only the values that differ from the saved ones. */
  changes: Partial<Values>;
  dirty: boolean;
  set: (edits: Partial<Values>) => void;
  discard: () => void;
}

/** Edits laid over saved values. A field that was not touched follows what others save meanwhile. */
export function useDraft<Values extends object>(
  saved: Values,
  firstEdits: Partial<Values> = {},
): Draft<Values> {
  const [edits, setEdits] = useState(firstEdits);
  const changed = Object.entries(edits).filter(
    ([field, value]) => JSON.stringify(value) !== JSON.stringify(saved[field as keyof Values]),
  );
  const changes = Object.fromEntries(changed) as Partial<Values>;
  // An edit that has been saved is over, and must not come back when someone else changes the value.
  if (changed.length < Object.keys(edits).length) setEdits(changes);
  return {
    values: { ...saved, ...changes },
    changes,
    dirty: changed.length > 0,
    set: (more) => setEdits((earlier) => ({ ...earlier, ...more })),
    discard: () => setEdits({}),
  };
}

interface SaveBarProps extends PropsWithChildren {
  draft: Pick<Draft<object>, "dirty" | "discard">;
}

/** Asks before the page is closed, or a link is followed, with something unsaved. */
function useLeavingGuard(dirty: boolean): void {
  useWindowEvent("beforeunload", (event) => dirty && event.preventDefault());
  useWindowEvent(
    "click",
    (event) => {
      const leaves = (event.target as Element).closest("a[href^='/']:not([target], [aria-current])");
      if (!dirty || !leaves || event.ctrlKey || event.metaKey) return;
      if (!confirm("Leave without saving your changes?")) event.preventDefault();
    },
    { capture: true },
  );
}

/** Ends a long form, and stays in view while something is unsaved. The child is the button that saves. */
export function SaveBar({ draft: { dirty, discard }, children }: SaveBarProps): ReactNode {
  useLeavingGuard(dirty);
  return (
    <Group gap="xs" justify="flex-end" className={classes.saveBar} data-dirty={dirty || undefined}>
      {dirty && (
        <>
          <Text c="dimmed" flex={1}>
            Not saved yet
          </Text>
          <Button variant="default" onClick={discard}>
            Discard
          </Button>
        </>
      )}
      {children}
    </Group>
  );
}
