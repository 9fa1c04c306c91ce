import type { Services } from "../../../schema";
import { classifyFailure, PassedOver, type Sql, sql, type Sweep } from "../../../store";
import { changeSession, type LockedSession, type SessionKey } from "../../sessions";

const SESSIONS_PER_SWEEP = 50;
const LOCK_WAIT_MS = 100;
const RETRY_MS = { locked: 1000, failed: 10_000 };
const LOCK_NOT_AVAILABLE = "55P03";

interface SessionSweep extends Omit<Sweep<Services>, "run"> {
  /** Selects `workspace_id` and `session_id`. It takes no lock, since locks go from the workspace down. */
  due: Sql;
  /** Runs under the session's lock, and must read again what is due. True says that more is. */
  settle: (session: LockedSession) => Promise<boolean | void>;
}

/** A sweep that settles sessions, each in a transaction of its own. */
export function sessionSweep({ due, settle, ...schedule }: SessionSweep): Sweep<Services> {
  const passedOver = new PassedOver();
  return {
    ...schedule,
    async run({ store, log }) {
      const keys = await store.rows<SessionKey>(sql`
        SELECT * FROM (${due}) due WHERE session_id <> ALL(${passedOver.ids()}) LIMIT ${SESSIONS_PER_SWEEP}`);
      let more = keys.length === SESSIONS_PER_SWEEP;
      for (const key of keys) {
        try {
          const unfinished = await store.transaction((tx) => {
            tx.enqueue(sql`SELECT set_config('lock_timeout', ${String(LOCK_WAIT_MS)}, true)`);
            return changeSession(tx, key, settle);
          });
          more ||= unfinished === true;
        } catch (err) {
          const isLocked = (err as { code?: string }).code === LOCK_NOT_AVAILABLE;
          if (!isLocked && classifyFailure(err) === "unavailable") throw err;
          passedOver.add(key.sessionId, isLocked ? RETRY_MS.locked : RETRY_MS.failed);
          if (!isLocked) log.error({ err, sweep: schedule.name, ...key }, "a sweep failed for one session");
        }
      }
      return more;
    },
  };
}
