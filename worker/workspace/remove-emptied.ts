// A session that was erased, or has passed retention, loses its folder. Any worker may hold one, so each asks.
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { execFile } from "node:child_process";
import { z } from "zod";
import { type Endpoint, messageOf, requestJson } from "../../client/http";
import type { Host } from "../host";

const EVERY_MS = 5000;
const IDS_PER_REQUEST = 1000;

const sessionId = z.guid();
const answer = z.object({ session_ids: z.array(sessionId) });

async function removeFolder(folder: string): Promise<void> {
  const remove = () => rm(folder, { recursive: true, force: true });
  // Some tools, such as Go, leave folders that their owner cannot write to. `chmod -R` follows no link.
  await remove().catch(() => promisify(execFile)("chmod", ["-R", "u+rwX", folder]).then(remove));
}

async function removeEmptied(
  server: Endpoint,
  { workspacesDir, log }: Host,
  signal: AbortSignal,
): Promise<void> {
  const held = (await readdir(workspacesDir)).filter((name) => sessionId.safeParse(name).success);
  while (held.length > 0) {
    const among = held.splice(0, IDS_PER_REQUEST);
    const { body } = await requestJson(server, "/worker/emptied", { among }, { signal });
    for (const id of answer.parse(body).session_ids) {
      await removeFolder(join(workspacesDir, id)).catch((error: unknown) =>
        log.warn(`Cannot remove the folder of the session ${id}, and will retry: ${messageOf(error)}`),
      );
    }
  }
}

export async function keepRemovingEmptied(server: Endpoint, host: Host, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    // Claiming turns reports a server that is away.
    await removeEmptied(server, host, signal).catch((error: unknown) => host.log.debug(messageOf(error)));
    await sleep(EVERY_MS, undefined, { signal }).catch(() => {});
  }
}
