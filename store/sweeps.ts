import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import type { Store } from "./store";

/** Acts on rows whose deadline has passed. Any number of processes may run the same sweep. */
export interface Sweep<Services> {
  name: string;
  everyMs: number;
  /** Handles one batch, and returns true when more may be due already. `stopping` aborts at shutdown. */
  run: (services: Services, stopping: AbortSignal) => Promise<boolean>;
  /** Ends whatever it keeps going between runs. */
  finish?: () => Promise<void>;
}

const EARLY_MS = 2;
const PAUSE_MS = 8;
const MAX_PAUSES = 3;

/** Sweeps keep one beat, so that those due together wake the process and the database once. */
function untilNextBeat(everyMs: number): number {
  // A timer may fire just early, and must not then take the same beat again.
  return everyMs + EARLY_MS - ((performance.now() + EARLY_MS) % everyMs);
}

/** A request under way is nearly always done in a few milliseconds, and then need not share them with a sweep. */
async function letRequestsFinish(store: Store): Promise<void> {
  for (let pauses = 0; pauses < MAX_PAUSES && store.isBusy; pauses++) await sleep(PAUSE_MS);
}

/** Returns a function that stops the sweeps and waits for those under way. */
export function startSweeps<Services extends { log: Logger; store: Store }>(
  sweeps: Sweep<Services>[],
  services: Services,
): () => Promise<void> {
  const stop = new AbortController();
  setMaxListeners(Infinity, stop.signal);
  const loops = sweeps.map(async ({ name, everyMs, run, finish }) => {
    let isFailing = false;
    while (!stop.signal.aborted) {
      let moreDue = false;
      try {
        moreDue = await run(services, stop.signal);
        isFailing = false;
      } catch (err) {
        if (!isFailing) services.log.warn({ err, sweep: name }, "a sweep failed, and will keep trying");
        isFailing = true;
      }
      if (moreDue) continue;
      await sleep(untilNextBeat(everyMs), null, { signal: stop.signal }).catch(() => null);
      await letRequestsFinish(services.store);
    }
    await finish?.();
  });
  return async () => {
    stop.abort();
    await Promise.all(loops);
  };
}
