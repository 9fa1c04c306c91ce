import { json, sql, type Transaction } from "../../../store";
import type { Receipt, ReceiptError, ReceiptStatus } from "./receipt";

/** The receipt that a transaction is about to write. One that is settled by then is written once. */
export const unwritten = new WeakMap<Transaction, Pick<Receipt, "id" | "status" | "error">>();

/** Gives receipts that were only `accepted` their outcome. */
export function settleReceipts(
  tx: Transaction,
  ids: string[],
  status: Exclude<ReceiptStatus, "accepted">,
  error: ReceiptError | null = null,
): void {
  const own = unwritten.get(tx);
  if (own?.status === "accepted" && ids.includes(own.id)) Object.assign(own, { status, error });
  const stored = ids.filter((id) => id !== own?.id);
  if (stored.length === 0) return;
  // With a bare list, PostgreSQL would plan it again for each call.
  tx.enqueue(sql`UPDATE receipts SET status = ${status}, error = ${json(error)}, updated_at = now()
    WHERE id = ANY(ARRAY(SELECT unnest(${stored}::uuid[]))) AND status = 'accepted'`);
}
