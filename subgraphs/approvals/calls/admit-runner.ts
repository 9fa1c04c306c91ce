import { type Runner, runnerIsLive } from "../../../schema";
import { lookup, sql, type Sql, type Transaction } from "../../../store";
import { isAbandonedTurn } from "./abandoned";
import { completeFacts, type Facts, selectFacts, type StoredFacts } from "./facts";

/** Whether the sender of the runner's turn has lost access. */
type Admission = { abandoned: boolean };

const withFacts = (admission: Sql) =>
  lookup<Pick<Runner, "tokenHash" | "sessionId"> & { tool: string }, StoredFacts & Admission>(
    { tokenHash: "bytea", sessionId: "uuid", tool: "text" },
    sql`SELECT * FROM (${admission}) admission, (${selectFacts}) facts`,
  );

const ADMITTED = {
  gate_token: withFacts(
    sql`SELECT false AS abandoned WHERE ${runnerIsLive("gate_token", sql`wanted.token_hash`)}`,
  ),
  lease_token: withFacts(sql`
    SELECT ${isAbandonedTurn} AS abandoned FROM turns WHERE lease_hash = wanted.token_hash AND lease_expires_at > now()`),
};

/**
 * Checks the runner's token again, now under the locks, and gives the facts for its call. Undefined if the token no
 * longer holds. It needs nothing from the session's row, so it can follow the locks with no round trip between.
 */
export async function admitRunner(
  tx: Transaction,
  { kind, tokenHash, sessionId }: Runner,
  tool: string,
): Promise<(Facts & Admission) | undefined> {
  const stored = await tx.lookUp(ADMITTED[kind], { tokenHash, sessionId, tool });
  return stored && completeFacts(tx, tool, stored);
}
