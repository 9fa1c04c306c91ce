import type { Schema } from "../api/graphql";
import type { ChoiceWords } from "../ui";
import type { GitHubSettings } from "./agent";

export const PUSH_POLICIES: ChoiceWords<Schema<"Permission">> = {
  ALLOW: { label: "Allow", description: "Leaves it to “Approve before push”." },
  ASK: { label: "Ask", description: "Every push waits for a person." },
  DENY: { label: "Deny", description: "It never pushes." },
};

/** What the settings come to, since the strictest of them holds. With none, a push asks. */
export function whatPushesDo(github: GitHubSettings | null): string {
  if (github?.pushAttached === "DENY") return "Are denied";
  if (github && github.pushApprovals > 1) return `Wait for ${github.pushApprovals} different people`;
  return !github || github.pushApproval || github.pushAttached === "ASK"
    ? "Wait for one person"
    : "Go ahead without asking";
}
