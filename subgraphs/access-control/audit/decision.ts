import type { AuditEntry } from "./entry";

interface Detail {
  verdict?: string;
  decision?: string;
  action?: string;
}

export function decisionOf(entry: AuditEntry): string | undefined {
  const { verdict, decision, action }: Detail = { ...entry.detail };
  switch (entry.action) {
    case "call_verdict":
      return verdict;
    case "answer":
      return decision;
    case "resolve_push":
      // Its `verdict` says whether the answer was taken, and not what the answer was.
      return verdict === "allow" ? (action === "approve" ? "allow" : "deny") : undefined;
    case "call_approved":
      return "allow";
    case "call_denied":
      return "deny";
    default:
      return undefined;
  }
}
