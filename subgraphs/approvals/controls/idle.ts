import { sql } from "../../../store";
import { markEndedIdle } from "../../sessions";
import { byPolicy } from "../calls/actors";
import { sessionSweep } from "../calls/session-sweep";
import { endSession } from "./end-session";

const isIdle = sql`kind = 'attached' AND admission_state IN ('active', 'paused') AND updated_at < now() - interval '24 hours'
  AND NOT EXISTS (SELECT FROM calls WHERE session_id = sessions.id AND state IN ('pending', 'approved', 'started'))`;

export const endIdleSessions = sessionSweep({
  name: "end idle attached sessions",
  everyMs: 60_000,
  due: sql`SELECT workspace_id, id AS session_id FROM sessions WHERE ${isIdle}`,
  async settle(session) {
    if (!(await session.tx.first(sql`SELECT FROM sessions WHERE id = ${session.row.id} AND ${isIdle}`)))
      return;
    // Its agent must not shake off a pause by waiting a day.
    if (session.row.admissionState === "active") markEndedIdle(session);
    await endSession(session, "closed", byPolicy(session));
  },
});
