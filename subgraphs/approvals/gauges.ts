import type { GaugeQuery } from "../../schema";
import { sql } from "../../store";

export const gauges: GaugeQuery[] = [
  {
    name: "open_calls",
    help: "Calls that wait for an answer (pending), wait for their runner (approved), or run (started).",
    labelNames: ["state"],
    query: sql`
      SELECT state, count(open.id) AS value FROM unnest(ARRAY['pending', 'approved', 'started']) state
      LEFT JOIN (SELECT id, state FROM calls WHERE state IN ('pending', 'approved', 'started')) open USING (state)
      GROUP BY state`,
  },
  {
    name: "oldest_request_age_seconds",
    help: "How long the oldest open request has waited for a person.",
    query: sql`SELECT coalesce(extract(epoch FROM now() - min(created_at)), 0) AS value FROM calls WHERE state = 'pending'`,
  },
  {
    name: "recent_calls",
    help: "Calls proposed in the last hour, by their verdict, their state now, and the cause of a denial.",
    labelNames: ["verdict", "state", "cause"],
    query: sql`
      SELECT verdict, state, coalesce(cause, '') AS cause, count(*) AS value FROM calls
      WHERE workspace_id = ANY(ARRAY(SELECT id FROM workspaces)) AND created_at > now() - interval '1 hour'
      GROUP BY 1, 2, 3`,
  },
];
