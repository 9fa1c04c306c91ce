// What a call is found by. Stored terms rest on all of this, so a change needs a migration that indexes every call again.
import { hash } from "node:crypto";
import { TEAM_RULE } from "../../../policy/team-rules/verdict";
import { textsIn, wordsOf } from "../../../policy/words";
import type { Session } from "../../sessions";
import type { Call } from "../calls/call";
import { bitmapsOf, BLOCK_SIZE } from "./bitmaps";

/** Of a call with more different words, the first and the last half of this are kept. */
const MAX_WORDS = 50_000;
const AUDIENCE = "audience:";

export interface SearchedCall
  extends
    Pick<Call, "tool" | "summary" | "verdict" | "rule" | "teamRuleIds">,
    Pick<Session, "agentId" | "createdByUserId"> {
  /** As JSON. */
  input: string;
  place: number;
  audiences: string[];
}

/** A filter is a term too, which no word can equal, so that one index answers for any mix of them. */
export const facet = {
  agent: (id: string): string => `agent:${id.trim().toLowerCase()}`,
  creator: (id: string): string => `creator:${id.trim().toLowerCase()}`,
  rule: (rule: string): string => `rule:${rule.trim().toLowerCase()}`,
  verdict: (verdict: string): string => `verdict:${verdict}`,
  audience: (audience: string): string => AUDIENCE + audience,
};

/** 52 bits, which differ from one workspace to the next. Audiences are looked up together, so their sign keeps them close. */
export function digestOf(workspaceId: string, term: string): number {
  const digest = parseInt(hash("sha256", `${workspaceId} ${term}`).slice(0, 13), 16);
  return term.startsWith(AUDIENCE) ? -digest : digest;
}

function termsOf(call: SearchedCall): string[] {
  const words = [...new Set(wordsOf(textsIn([call.tool, call.summary, JSON.parse(call.input)]).join(" ")))];
  words.splice(MAX_WORDS / 2, words.length - MAX_WORDS);
  const rules = [call.rule, ...(call.teamRuleIds ?? []).map((id) => TEAM_RULE + id)];
  return [
    facet.verdict(call.verdict),
    ...(call.agentId ? [facet.agent(call.agentId)] : []),
    ...(call.createdByUserId ? [facet.creator(call.createdByUserId)] : []),
    ...rules.map(facet.rule),
    ...call.audiences.map(facet.audience),
    ...words,
  ];
}

/** For each term's digest, the places of those calls that have it. */
function placesByTerm(workspaceId: string, calls: SearchedCall[]): Map<number, number[]> {
  const digests = new Map<string, number>();
  const found = new Map<number, number[]>();
  for (const call of calls) {
    for (const term of termsOf(call)) {
      const digest = digests.get(term) ?? digestOf(workspaceId, term);
      const places = found.get(digest) ?? [];
      places.push(call.place);
      digests.set(term, digest);
      found.set(digest, places);
    }
  }
  return found;
}

/** What these calls add to the index: a `Bitmap` with its `term` for each row, as JSON. */
export function postingsOf(workspaceId: string, calls: SearchedCall[]): string {
  return JSON.stringify(
    [...placesByTerm(workspaceId, calls)].flatMap(([term, places]) =>
      bitmapsOf(places, BLOCK_SIZE).map((bitmap) => ({ term, ...bitmap })),
    ),
  );
}
