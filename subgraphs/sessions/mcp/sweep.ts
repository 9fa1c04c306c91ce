import type { Services } from "../../../schema";
import { sql, type Sweep } from "../../../store";

export const forgetOldMcpRows: Sweep<Services> = {
  name: "forget old MCP connections and calls",
  everyMs: 10 * 60_000,
  async run({ store }) {
    await store.run(sql`DELETE FROM mcp_connections WHERE used_at < now() - interval '30 days'`);
    await store.run(sql`DELETE FROM mcp_rounds WHERE used_at < now() - interval '24 hours'`);
    await store.run(sql`
      DELETE FROM mcp_open_calls WHERE CASE state WHEN 'answered' THEN used_at < now() - interval '2 hours'
        ELSE used_at < now() - interval '24 hours' AND NOT EXISTS (
          SELECT FROM calls WHERE calls.session_id = mcp_open_calls.session_id AND tool_use_id = call_id::text
            AND calls.state IN ('pending', 'approved', 'started')) END`);
    return false;
  },
};
