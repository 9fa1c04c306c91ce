import { type Runner, runnerIsLive, unauthorized } from "../../../schema";
import { lookup, sql, type Sql, type Transaction } from "../../../store";
import { isAbandonedTurn } from "./abandoned";

type Admission = { abandoned: boolean };

const byToken = (select: Sql) => lookup<Pick<Runner, "tokenHash">, Admission>({ tokenHash: "bytea" }, select);

const ADMITTED = {
  gate_token: byToken(
    sql`SELECT false AS abandoned WHERE ${runnerIsLive("gate_token", sql`wanted.token_hash`)}`,
  ),
  lease_token: byToken(sql`
    SELECT ${isAbandonedTurn} AS abandoned FROM turns WHERE lease_hash = wanted.token_hash AND lease_expires_at > now()`),
};

/** Checks the runner's token again, now under the locks, and says whether its turn's sender has lost access. */
export function checkRunner(tx: Transaction, { kind, tokenHash }: Runner): Promise<Admission | undefined> {
  return tx.lookUp(ADMITTED[kind], { tokenHash });
}

/** As `checkRunner`, but it throws if the token no longer holds. */
export async function admitRunner(tx: Transaction, runner: Runner): Promise<Admission> {
  const admitted = await checkRunner(tx, runner);
  if (!admitted) throw unauthorized();
  return admitted;
}
