import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";

/** Acts on rows whose deadline has passed. Any number of processes may run the same sweep. */
export interface Sweep<Services> {
  name: string;
  everyMs: number;
  /** Handles one batch, and returns true when more may be due already. `stopping` aborts at shutdown. */
  run: (services: Services, stopping: AbortSignal) => Promise<boolean>;
  /** Ends whatever it keeps going between runs. */
  finish?: () => Promise<void>;
}

/** Returns a function that stops the sweeps and waits for those under way. */
export function startSweeps<Services extends { log: Logger }>(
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
      if (!moreDue) await sleep(everyMs, null, { signal: stop.signal }).catch(() => null);
    }
    await finish?.();
  });
  return async () => {
    stop.abort();
    await Promise.all(loops);
  };
}
