import { useDocumentTitle } from "@mantine/hooks";
import { createContext, use } from "react";
import { visible } from "../../policy/visible";

/** How many requests wait for the viewer's answer. Every screen shows it in the tab's title. */
export const WaitingCount = createContext(0);

export function useTabTitle(title: string): void {
  const waiting = use(WaitingCount);
  useDocumentTitle(`${waiting > 0 ? `(${waiting}) ` : ""}${visible(title)} · Countersign`);
}
