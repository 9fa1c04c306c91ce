import { useWindowEvent } from "@mantine/hooks";
import { useEffect, useId } from "react";
import { useBlocker, useNavigate } from "react-router";

/** The forms and drafts on the page that hold something unsaved. */
const unsaved = new Set<string>();

/** While this is true, leaving the page asks first, by whatever way it is left. */
export function useUnsaved(isUnsaved: boolean): void {
  const id = useId();
  useEffect(() => {
    if (isUnsaved) unsaved.add(id);
    return () => void unsaved.delete(id);
  }, [id, isUnsaved]);
}

/** Goes to another page with no question, for a form that has just been saved. */
export function useLeave(): (to: string) => void {
  const navigate = useNavigate();
  return (to) => {
    unsaved.clear();
    void navigate(to);
  };
}

/** The shell calls it, since the router takes one blocker only. */
export function useLeavingGuard(): void {
  useWindowEvent("beforeunload", (event) => unsaved.size > 0 && event.preventDefault());
  useBlocker(
    ({ currentLocation, nextLocation }) =>
      unsaved.size > 0 &&
      currentLocation.pathname !== nextLocation.pathname &&
      !confirm("Leave without saving your changes?"),
  );
}
