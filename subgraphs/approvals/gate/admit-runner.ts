import { credentialIsLive, type Runner, unauthorized } from "../../../schema";
import { sql, type Transaction } from "../../../store";
import { isAbandonedTurn } from "../calls/abandoned";

/** Checks the runner's token again, now under the locks, and says whether its turn's sender has lost access. */
export async function admitRunner(tx: Transaction, runner: Runner): Promise<{ abandoned: boolean }> {
  const admitted = await tx.first<{ abandoned: boolean }>(
    runner.kind === "gate_token"
      ? sql`SELECT false AS abandoned WHERE ${credentialIsLive(runner)}`
      : sql`SELECT ${isAbandonedTurn} AS abandoned FROM turns WHERE lease_hash = ${runner.tokenHash}`,
  );
  if (!admitted) throw unauthorized();
  return admitted;
}
