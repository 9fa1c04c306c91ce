import type { Services } from "../../../schema";
import { sql, type Sweep } from "../../../store";
import { changeSession, type SessionKey } from "../../sessions";
import { byPolicy } from "../calls/move-call";
import { endSession } from "./end-session";

const SESSIONS_PER_SWEEP = 50;

const isIdle = sql`kind = 'attached' AND admission_state IN ('active', 'paused') AND updated_at < now() - interval '24 hours'
  AND NOT EXISTS (SELECT FROM calls WHERE session_id = sessions.id AND state IN ('pending', 'approved', 'started'))`;

export const endIdleSessions: Sweep<Services> = {
  name: "end idle attached sessions",
  everyMs: 60_000,
  async run({ store }) {
    const idle = await store.rows<SessionKey>(sql`
      SELECT workspace_id, id AS session_id FROM sessions WHERE ${isIdle} LIMIT ${SESSIONS_PER_SWEEP}`);
    for (const key of idle) {
      await store.transaction((tx) =>
        changeSession(tx, key, async (session) => {
          const isStillIdle = await tx.first(
            sql`SELECT FROM sessions WHERE id = ${key.sessionId} AND ${isIdle}`,
          );
          if (isStillIdle) await endSession(session, "closed", byPolicy(session));
        }),
      );
    }
    return idle.length === SESSIONS_PER_SWEEP;
  },
};
