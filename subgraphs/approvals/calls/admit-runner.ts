import { type Runner, runnerIsLive } from "../../../schema";
import { lookup, sql, type Sql, type Transaction } from "../../../store";
import { isAbandonedTurn } from "./abandoned";
import type { Call } from "./call";
import { completeFacts, type Facts, selectFacts, type StoredFacts } from "./facts";
import { selectNamedCall } from "./find-calls";

interface Admission {
  /** Whether the sender of the runner's turn has lost access. */
  abandoned: boolean;
  /** Whether the call has a record already. */
  isRecorded: boolean;
}

export type NamedCall = Pick<Call, "tool" | "toolUseId">;

const withFacts = (admission: Sql) =>
  lookup<Pick<Runner, "tokenHash" | "sessionId" | "turnId"> & NamedCall, StoredFacts & Admission>(
    { tokenHash: "bytea", sessionId: "uuid", turnId: "integer", tool: "text", toolUseId: "text" },
    sql`SELECT *, EXISTS (${selectNamedCall}) AS is_recorded FROM (${admission}) admission, (${selectFacts}) facts`,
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
  { kind, tokenHash, sessionId, turnId }: Runner,
  { tool, toolUseId }: NamedCall,
): Promise<(Facts & Admission) | undefined> {
  const stored = await tx.lookUp(ADMITTED[kind], { tokenHash, sessionId, turnId, tool, toolUseId });
  return stored && completeFacts(tx, tool, stored);
}
