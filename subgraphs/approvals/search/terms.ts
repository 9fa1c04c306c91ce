// What a call is found by. Stored terms rest on all of this, so a change needs a migration that sets them to null.
import { hash } from "node:crypto";
import { TEAM_RULE } from "../../../policy/team-rules/verdict";
import { textsIn, wordsOf } from "../../../policy/words";
import type { Session } from "../../sessions";
import type { Call } from "../calls/call";

/** Of a call with more different words, the first and the last half of this are kept. */
const MAX_WORDS = 50_000;

export type SearchedCall = Pick<
  Call,
  "workspaceId" | "sessionId" | "tool" | "summary" | "input" | "verdict" | "rule" | "teamRuleIds"
>;
export type SearchedSession = Pick<Session, "agentId" | "createdByUserId">;

/** A filter is a term too, which no word can equal, so that one index answers for any mix of them. */
export const facet = {
  /** A session's own id, its agent's or its creator's. */
  id: (id: string): string => `id:${id.trim().toLowerCase()}`,
  rule: (rule: string): string => `rule:${rule.trim().toLowerCase()}`,
  verdict: (verdict: string): string => `verdict:${verdict}`,
};

/** 52 bits of a digest each. The workspace is part of it, so a search reads no other workspace's entries. */
export function digestsOf(workspaceId: string, terms: string[]): number[] {
  return terms.map((term) => parseInt(hash("sha256", `${workspaceId} ${term}`).slice(0, 13), 16));
}

export function textOf({ tool, summary, input }: SearchedCall): string {
  return textsIn([tool, summary, input]).join(" ");
}

export function termsOf(call: SearchedCall, session: SearchedSession, text = textOf(call)): number[] {
  const words = [...new Set(wordsOf(text))];
  words.splice(MAX_WORDS / 2, words.length - MAX_WORDS);
  const ids = [call.sessionId, session.agentId, session.createdByUserId].filter((id) => id !== null);
  const rules = new Set([call.rule, ...(call.teamRuleIds ?? []).map((id) => TEAM_RULE + id)]);
  const facets = [facet.verdict(call.verdict), ...ids.map(facet.id), ...[...rules].map(facet.rule)];
  return digestsOf(call.workspaceId, [...facets, ...words]);
}
