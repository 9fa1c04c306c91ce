import { json, sql, type Transaction } from "../../../store";

/** A session's receipts hold a control's reason, a failed push's output, and digests of what was sent. */
export function removeReceiptTexts(
  tx: Transaction,
  sessionId: string,
  before: Date | "infinity",
  note: string,
): void {
  tx.enqueue(sql`
    UPDATE receipts SET input_digest = NULL,
      error = CASE WHEN error->>'code' = 'GITHUB_REFUSED' THEN jsonb_set(error, '{message}', ${json(note)}) ELSE error END,
      result = CASE WHEN operation IN ('pause', 'resume', 'close', 'terminate')
        THEN regexp_replace(result::text, '"reason":".*', '"reason":null}')::json ELSE result END
    WHERE session_id = ${sessionId} AND created_at < ${before}
      AND (input_digest IS NOT NULL OR error IS NOT NULL OR result::text LIKE '%"reason":"%')`);
}
