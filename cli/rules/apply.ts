import type { Issue } from "../../policy/team-rules";
import { loadRules, printIssues } from "./file";

interface Saved {
  revision: number;
  source: string;
  warnings: Issue[];
}

export async function applyRules(file: string): Promise<void> {
  const { openRules } = await import("./server");
  const { source } = await loadRules(file);
  const send = await openRules(file);
  const current = await send<Saved>("GET", "");
  const isNew = current.source !== source;
  const { revision, warnings } = isNew
    ? await send<Saved>("PUT", "", { source, expected_revision: current.revision })
    : current;
  printIssues(file, warnings, "warning: ");
  console.log(`${file} ${isNew ? "is now" : "is already"} in force, as revision ${revision}.`);
}
