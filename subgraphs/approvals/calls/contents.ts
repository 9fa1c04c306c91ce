// An input or its effects may take megabytes, so lists and streams read them only for the fields that show them.
import { answerTooLarge, MAX_ANSWER_BYTES, type RequestContext, rowLoader } from "../../../schema";
import { columnsOf, sql, type Sql } from "../../../store";
import { Call } from "./call";

const LARGE = ["input", "effects", "rules", "masked", "exact"] as const;

/** No field of a request is made from these. */
const NEVER_SHOWN = [
  "inputSalt",
  "inputDigest",
  "verdict",
  "achieves",
  "wouldAsk",
  "linkPath",
  "watchedRuleIds",
  "runnerAttempt",
  "answerReceiptIds",
  "runDeadline",
  "decidedAt",
] as const;

export type CallOutline = Omit<Call, (typeof LARGE | typeof NEVER_SHOWN)[number]>;

/** Selects a `CallOutline` from `calls`. */
export const outline = columnsOf(Call, [...LARGE, ...NEVER_SHOWN]);

/** The sizes are added up first, so that what could not be sent is not read either. */
function largeColumn<Value>(column: Sql): (ctx: RequestContext, call: Pick<Call, "id">) => Promise<Value> {
  const load = rowLoader<{ id: string; value: Value | null }>(
    "id",
    (ids) => sql`
      SELECT id, CASE WHEN sum(octet_length(${column}::text)) OVER () <= ${MAX_ANSWER_BYTES} THEN ${column} END AS value
      FROM calls WHERE id = ANY(${ids})`,
  );
  return async (ctx, { id }) => {
    const value = (await load(ctx, id))?.value;
    if (!value) throw answerTooLarge();
    return value;
  };
}

export const loadInput = largeColumn<Call["input"]>(sql`input`);
export const loadEffects = largeColumn<Call["effects"]>(sql`effects`);
export const loadRules = largeColumn<Call["rules"]>(sql`rules`);
