import { json, sql, type Transaction } from "../../../store";
import type { ReceiptError, ReceiptStatus } from "./receipt";

/** Gives receipts that were only `accepted` their outcome. */
export function settleReceipts(
  tx: Transaction,
  ids: string[],
  status: Exclude<ReceiptStatus, "accepted">,
  error: ReceiptError | null = null,
): void {
  if (ids.length === 0) return;
  tx.enqueue(sql`UPDATE receipts SET status = ${status}, error = ${json(error)}, updated_at = now()
    WHERE id = ANY(${ids}) AND status = 'accepted'`);
}
