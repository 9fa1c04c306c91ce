import { Badge } from "@mantine/core";
import type { ReactNode } from "react";
import type { Schema } from "../api/graphql";
import { sentenceCase } from "../ui/words";

const TEAM_RULE = "team:";

export const VERDICTS: Record<Schema<"Verdict">, { label: string; color: string }> = {
  ALLOW: { label: "Runs", color: "green" },
  ASK: { label: "Asks", color: "yellow" },
  DENY: { label: "Denied", color: "red" },
  CLASSIFY: { label: "Classifier decides", color: "blue" },
};

/** `verdict` is as the schema or a rules file spells it. */
export function VerdictBadge({ verdict }: { verdict: string }): ReactNode {
  const { label, color } = VERDICTS[verdict.toUpperCase() as Schema<"Verdict">];
  return <Badge color={color}>{label}</Badge>;
}

/** A team's rule keeps the id that its writer gave it. */
export function ruleInWords(rule: string): string {
  return rule.startsWith(TEAM_RULE) ? `Team rule ${rule.slice(TEAM_RULE.length)}` : sentenceCase(rule);
}
