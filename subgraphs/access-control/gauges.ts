import type { GaugeQuery } from "../../schema";
import { sql } from "../../store";

export const gauges: GaugeQuery[] = [
  {
    name: "unsealed_audit_entries",
    help: "Audit entries that are not in the hash chain yet.",
    query: sql`SELECT count(*) AS value FROM audit_entries WHERE position IS NULL`,
  },
  {
    name: "halted_workspaces",
    help: "Workspaces whose emergency stop is on.",
    query: sql`SELECT count(*) AS value FROM workspaces WHERE halted_at IS NOT NULL`,
  },
];
