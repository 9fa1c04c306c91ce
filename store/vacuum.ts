import sql, { raw } from "sql-template-tag";
import type { Store } from "./store";
import type { Sweep } from "./sweeps";

/**
 * The embedded database has no autovacuum. Without this its planner has no statistics, so it sorts a whole
 * table to give one page, and the room of updated rows is never used again.
 */
export const vacuumEmbedded: Sweep<{ store: Store }> = {
  name: "vacuum the embedded database",
  everyMs: 60_000,
  async run({ store }) {
    // One table at a time, since nothing else runs meanwhile.
    const stale = await store.first<{ name: string }>(sql`
      SELECT relid::regclass::text AS name FROM pg_stat_user_tables JOIN pg_class ON oid = relid
      WHERE n_mod_since_analyze > 1000 + 0.2 * reltuples ORDER BY last_analyze NULLS FIRST LIMIT 1`);
    if (stale) await store.run(sql`VACUUM (ANALYZE) ${raw(stale.name)}`);
    return stale !== undefined;
  },
};
