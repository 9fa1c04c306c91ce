import type { Services } from "../../../schema";
import { type Sql, sql, type Sweep } from "../../../store";
import { changeSession, type LockedSession, type SessionKey } from "../../sessions";

const SESSIONS_PER_SWEEP = 50;

interface SessionSweep extends Omit<Sweep<Services>, "run"> {
  /** Selects `workspace_id` and `session_id`. It takes no lock, since locks go from the workspace down. */
  due: Sql;
  /** Runs under the session's lock, and must read again what is due. */
  settle: (session: LockedSession) => Promise<void>;
}

/** A sweep that settles sessions, each in a transaction of its own. */
export function sessionSweep({ due, settle, ...schedule }: SessionSweep): Sweep<Services> {
  return {
    ...schedule,
    async run({ store }) {
      const keys = await store.rows<SessionKey>(sql`${due} LIMIT ${SESSIONS_PER_SWEEP}`);
      for (const key of keys) await store.transaction((tx) => changeSession(tx, key, settle));
      return keys.length === SESSIONS_PER_SWEEP;
    },
  };
}
