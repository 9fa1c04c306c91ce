import { type Runner, runnerIsLive, unauthorized } from "../../../schema";
import { lookup, sql, type Sql, type Transaction } from "../../../store";
import { isAbandonedTurn } from "../calls/abandoned";

const byToken = (select: Sql) =>
  lookup<Pick<Runner, "tokenHash">, { abandoned: boolean }>({ tokenHash: "bytea" }, select);

const ADMITTED = {
  gate_token: byToken(
    sql`SELECT false AS abandoned WHERE ${runnerIsLive("gate_token", sql`wanted.token_hash`)}`,
  ),
  lease_token: byToken(sql`
    SELECT ${isAbandonedTurn} AS abandoned FROM turns WHERE lease_hash = wanted.token_hash AND lease_expires_at > now()`),
};

/** Checks the runner's token again, now under the locks, and says whether its turn's sender has lost access. */
export async function admitRunner(
  tx: Transaction,
  { kind, tokenHash }: Runner,
): Promise<{ abandoned: boolean }> {
  const admitted = await tx.lookUp(ADMITTED[kind], { tokenHash });
  if (!admitted) throw unauthorized();
  return admitted;
}
