// Expressions on a row of `calls`.
import { EFFECTS_VERSION } from "../../../policy";
import { sql } from "../../../store";

/** Whether it asked, and people gave it all the approvals that it needed. */
export const wasApproved = sql`(verdict = 'ask' AND cardinality(answer_receipt_ids) >= approvals_needed)`;

/** Stands in for effects that are removed, or too large to read. */
export const noEffects = sql`json_build_object('version', ${EFFECTS_VERSION}::int, 'tool', tool, 'parts', '[]'::json)`;
