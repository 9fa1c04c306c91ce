// Sliding windows that are exact on any number of replicas. Each has a counter, whose row lock makes racing calls
// take turns. A call takes off it only the entries that have left the window since the last, so its cost is flat.
import type { Met, Rule, RuleSet, Usage } from "../../../policy/team-rules";
import type { Services } from "../../../schema";
import { json, sql, type Sql, type Sweep, type Transaction } from "../../../store";

export type Limit = NonNullable<Rule["limit"]>;

/** What each kind of limit counts a call under. */
export type LimitKeys = Record<Limit["by"], string>;

/** A later revision may lengthen a window, and then finds this much of the past. */
const KEPT_SECONDS = 31 * 86_400;
const SWEEP_BATCH = 5000;

const seconds = (count: number): Sql => sql`make_interval(secs => ${count})`;

/** Two windows at least: by then a counter has either taken an entry off, or starts afresh. */
const keptFor = ({ per }: Limit): Sql => seconds(Math.max(KEPT_SECONDS, 2 * per));

function limitsIn(met: Met[]): { id: string; limit: Limit; amount: number }[] {
  return met.flatMap(({ rule: { id, limit }, amount }) =>
    limit ? { id, limit, amount: limit.sum ? amount : 0 } : [],
  );
}

function isCounter(id: string, limit: Limit, keys: LimitKeys): Sql {
  return sql`workspace_id = ${keys.workspace} AND rule_id = ${id} AND key = ${keys[limit.by]}`;
}

/** Locks the counters of the limits that a call meets, in the order of the rules' ids, and gives what each holds. */
export async function lockLimits(tx: Transaction, met: Met[], keys: LimitKeys): Promise<Usage> {
  const limits = limitsIn(met);
  // Calls that shared a transaction would not take turns, and each would see the same count.
  if (limits.length > 0) tx.requireOwn();
  const used = limits.map(async ({ id, limit }) => {
    const own = isCounter(id, limit, keys);
    const start = sql`statement_timestamp() - ${seconds(limit.per)}`;
    const before = sql`(SELECT window_start FROM counter)`;
    tx.enqueue(sql`
      INSERT INTO limit_counters AS old (workspace_id, rule_id, key) VALUES (${keys.workspace}, ${id}, ${keys[limit.by]})
      ON CONFLICT (workspace_id, rule_id, key) DO UPDATE
        SET window_start = CASE WHEN old.window_end > ${start} THEN old.window_start END`);
    // A statement of its own, since only one that begins after the lock sees the entries of those who held it.
    const { calls, amount } = await tx.one<{ calls: number; amount: number }>(sql`
      WITH counter AS (SELECT window_start FROM limit_counters WHERE ${own}),
      denied AS (DELETE FROM limit_entries WHERE ${own} AND released RETURNING counted_at, amount),
      changes AS (
        SELECT 1 AS sign, amount FROM limit_entries WHERE ${before} IS NULL AND ${own} AND counted_at > ${start} AND NOT released
        UNION ALL SELECT -1, amount FROM limit_entries WHERE ${own} AND counted_at > ${before} AND counted_at <= ${start}
        UNION ALL SELECT -1, amount FROM denied WHERE counted_at > ${before} AND counted_at > ${start})
      UPDATE limit_counters SET window_start = greatest(window_start, ${start}), window_end = statement_timestamp(),
        calls = CASE WHEN window_start IS NULL THEN 0 ELSE calls END + (SELECT coalesce(sum(sign), 0) FROM changes),
        amount = CASE WHEN window_start IS NULL THEN 0 ELSE amount END + (SELECT coalesce(sum(sign * amount), 0) FROM changes)
      WHERE ${own} RETURNING calls::float8, amount::float8`);
    return [id, limit.sum ? amount : calls] as const;
  });
  return Object.fromEntries(await Promise.all(used));
}

/** Counts a call that was not denied, under the locks that `lockLimits` took. */
export function countInLimits(tx: Transaction, callId: string, met: Met[], keys: LimitKeys): void {
  for (const { id, limit, amount } of limitsIn(met)) {
    tx.enqueue(sql`
      WITH counter AS (
        UPDATE limit_counters SET calls = calls + 1, amount = amount + ${amount} WHERE ${isCounter(id, limit, keys)}
        RETURNING key, greatest(window_end, window_start + interval '1 microsecond') AS at)
      INSERT INTO limit_entries (call_id, rule_id, workspace_id, key, keys, amount, counted_at, keep_until)
      SELECT ${callId}, ${id}, ${keys.workspace}, key, ${json({ ...keys, workspace: undefined })}, ${amount}, at, at + ${keptFor(limit)}
      FROM counter`);
  }
}

/** Only marks them, since a session that denies several calls would take the counters' locks in any order. */
export function releaseFromLimits(tx: Transaction, callId: string): void {
  tx.enqueue(sql`UPDATE limit_entries SET released = true WHERE call_id = ${callId}`);
}

/** Carries each limit's count into a new revision, by its rule's id. The caller holds the workspace alone. */
export function carryLimitsOver(
  tx: Transaction,
  workspaceId: string,
  before: RuleSet | null,
  after: RuleSet,
): void {
  for (const { id, limit: old } of before?.rules ?? []) {
    const limit = after.rules.find((rule) => rule.id === id)?.limit;
    if (!old || (limit?.per === old.per && limit.by === old.by)) continue;
    const own = sql`workspace_id = ${workspaceId} AND rule_id = ${id}`;
    tx.enqueue(sql`DELETE FROM limit_counters WHERE ${own}`);
    tx.enqueue(
      limit
        ? sql`UPDATE limit_entries SET key = coalesce((keys->>${limit.by}::text)::uuid, workspace_id),
            keep_until = counted_at + ${keptFor(limit)} WHERE ${own}`
        : sql`DELETE FROM limit_entries WHERE ${own}`,
    );
  }
}

export const forgetOldLimitEntries: Sweep<Services> = {
  name: "forget old limit entries",
  everyMs: 10 * 60_000,
  async run({ store }) {
    await store.run(sql`
      DELETE FROM limit_counters WHERE (workspace_id, rule_id, key) IN (
        SELECT workspace_id, rule_id, key FROM limit_counters
        WHERE window_end + (window_end - window_start) < now() LIMIT ${SWEEP_BATCH} FOR UPDATE SKIP LOCKED)`);
    const forgotten = await store.rows(sql`
      DELETE FROM limit_entries WHERE (call_id, rule_id) IN (
        SELECT call_id, rule_id FROM limit_entries WHERE keep_until < now() LIMIT ${SWEEP_BATCH} FOR UPDATE SKIP LOCKED)
      RETURNING true`);
    return forgotten.length === SWEEP_BATCH;
  },
};
