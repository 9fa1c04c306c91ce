import { once } from "node:events";

/** Says that the process is ready, and stops it in good order on SIGINT or SIGTERM. A second signal kills it. */
export async function untilStopped(stop: () => Promise<void>, ...lines: string[]): Promise<void> {
  const heard = new AbortController();
  const signalled = Promise.race(
    ["SIGINT", "SIGTERM"].map((name) => once(process, name, { signal: heard.signal })),
  );
  console.log(lines.join("\n"));
  await signalled;
  heard.abort();
  await stop();
}
