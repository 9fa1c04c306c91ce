import { setTimeout as sleep } from "node:timers/promises";
import type { Services } from "../../../../schema";
import { sql, type Sweep } from "../../../../store";
import { deliverNext } from "./deliver";
import { claimReceivers } from "./queue";

const POLL_MS = 250;
const MAX_UNDER_WAY = 500;
// Each starts with a query, and the gate needs the same connections.
const STARTS_AT_ONCE = 4;
const LOG_DAYS = 30;
const FORGOTTEN_PER_SWEEP = 1000;

/** Goes on claiming while attempts are under way, so that no receiver waits for another. */
export const deliverNotices: Sweep<Services> = {
  name: "deliver notices",
  everyMs: POLL_MS,
  async run(services, stopping) {
    const underWay = new Set<Promise<void>>();
    try {
      do {
        const room = Math.min(STARTS_AT_ONCE, MAX_UNDER_WAY - underWay.size);
        const claimed = await claimReceivers(services.store, room);
        for (const receiver of claimed) {
          const delivery: Promise<void> = deliverNext(services, receiver, stopping)
            .catch((err: unknown) =>
              services.log.warn({ err, receiverId: receiver.id }, "a notice failed, and will be tried again"),
            )
            .finally(() => underWay.delete(delivery));
          underWay.add(delivery);
        }
        if (claimed.length === STARTS_AT_ONCE) continue;
        if (underWay.size === 0) break;
        await Promise.race([...underWay, sleep(POLL_MS)]);
      } while (!stopping.aborted);
    } finally {
      await Promise.all(underWay);
    }
    return false;
  },
};

export const forgetOldNotices: Sweep<Services> = {
  name: "forget old notices",
  everyMs: 60 * 60 * 1000,
  async run({ store }) {
    const forgotten = await store.rows(sql`
      DELETE FROM notices WHERE id IN (
        SELECT notices.id FROM workspaces JOIN notices ON notices.workspace_id = workspaces.id
        WHERE notices.created_at < now() - make_interval(days => least(retention_days, ${LOG_DAYS})) LIMIT ${FORGOTTEN_PER_SWEEP})
      RETURNING id`);
    return forgotten.length === FORGOTTEN_PER_SWEEP;
  },
};
