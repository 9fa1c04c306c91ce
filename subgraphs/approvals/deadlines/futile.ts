import { denialAtStart } from "../../../policy";
import { sql } from "../../../store";
import { whyUnrunnable } from "../../agents";
import { byPolicy } from "../calls/actors";
import { loadFacts, rulesFor } from "../calls/facts";
import { findCalls } from "../calls/find-calls";
import { moveCall } from "../calls/move-call";
import { refusalResult } from "../calls/result";
import { sessionSweep } from "../calls/session-sweep";

/**
 * Closes the requests of an archived agent or a blocked profile, which no approval could start. Those changes
 * belong to a lower subgraph, and the start is refused from their commit on, so the requests can follow later.
 */
export const closeFutileRequests = sessionSweep({
  name: "close futile requests",
  everyMs: 2_000,
  due: sql`
    SELECT DISTINCT calls.workspace_id, session_id FROM calls JOIN sessions ON sessions.id = session_id
    WHERE calls.state = 'pending' AND ${whyUnrunnable(sql`sessions`)} IS NOT NULL`,
  async settle(session) {
    for (const call of await findCalls(session, sql`state = 'pending'`)) {
      const facts = await loadFacts(session.tx, session.row.id, call);
      const refusal = denialAtStart(call.effects, rulesFor(session.row, facts));
      if (refusal)
        moveCall(session, call, "refuse", byPolicy(session), {
          result: refusalResult(call.tool, refusal),
        });
    }
  },
});
