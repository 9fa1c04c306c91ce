import type { Schema } from "../api/graphql";
import { type ChoiceWords, gained, type Warnings } from "../ui";
import type { GitHubSettings } from "./agent";

export const PUSH_POLICIES: ChoiceWords<Schema<"Permission">> = {
  ALLOW: { label: "Allow", description: "Leaves it to “Approve before push”." },
  ASK: { label: "Ask", description: "Every push waits for a person." },
  DENY: { label: "Deny", description: "It never pushes." },
};

/** How many people a push waits for, since the strictest setting holds. With no settings it asks one. */
function peopleAsked(github: GitHubSettings | null): number {
  if (!github) return 1;
  if (github.pushAttached === "DENY") return Infinity;
  return github.pushApprovals > 1 || github.pushApproval || github.pushAttached === "ASK"
    ? github.pushApprovals
    : 0;
}

export function whatPushesDo(github: GitHubSettings | null): string {
  const people = peopleAsked(github);
  if (people === Infinity) return "Are denied";
  return ["Go ahead without asking", "Wait for one person"][people] ?? `Wait for ${people} different people`;
}

export function gitHubWarnings(before: GitHubSettings | null, after: GitHubSettings | null): Warnings {
  const why = peopleAsked(after) === 0 ? "“Approve before push” is off, so pushes" : "Pushes";
  return [
    peopleAsked(after) < peopleAsked(before) &&
      `${why} will ${whatPushesDo(after).toLowerCase()}. Today they ${whatPushesDo(before).toLowerCase()}.`,
    gained("Its sessions gain these repositories", before?.repositories ?? [], after?.repositories ?? []),
  ];
}
