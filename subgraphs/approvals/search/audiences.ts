// A change of share touches only the audiences of a session's calls, so it is quick however much text they hold.
import { audiencesOfSession } from "../../../schema";
import { sql, type Transaction } from "../../../store";
import { bitmapsOf, BLOCK_SIZE } from "./bitmaps";
import type { Located } from "./groups";
import { addTerms, removeTerms } from "./postings";
import { digestOf, facet } from "./terms";

/** By the sign that `digestOf` gives them. */
const isAudience = sql`term < 0`;

/** Gives those of the calls that have a place the audiences that their sessions have now. */
export async function replaceAudiences(
  tx: Transaction,
  workspaceId: string,
  calls: Located[],
): Promise<void> {
  if (calls.length === 0) return;
  const sessions = await tx.rows<{ id: string; audiences: string[] }>(sql`
    SELECT id, ${audiencesOfSession} AS audiences FROM sessions WHERE id = ANY(${calls.map(({ sessionId }) => sessionId)})`);
  for (const { id, audiences } of sessions) {
    const places = calls.filter(({ sessionId }) => sessionId === id).flatMap(({ place }) => place ?? []);
    const bitmaps = bitmapsOf(places, BLOCK_SIZE);
    const terms = new Set(audiences.map((audience) => digestOf(workspaceId, facet.audience(audience))));
    const postings = [...terms].flatMap((term) => bitmaps.map((bitmap) => ({ term, ...bitmap })));
    removeTerms(tx, workspaceId, places, isAudience);
    addTerms(tx, workspaceId, JSON.stringify(postings));
  }
}
