import { setTimeout as sleep } from "node:timers/promises";
import type { Services } from "../../../../schema";
import { sql } from "../../../../store";
import { backoffSeconds } from "../../notices/delivery/retry";
import { noteProblem, type SlackApp } from "./app";
import { type Envelope, handleInteraction } from "./clicks";
import { clientOptions, silent, slackFailure } from "./web-api";

const CONNECT_MS = 15_000;
const HEARTBEAT_MS = 5000;
const LONGEST_BACKOFF_SECONDS = 30;

/** Takes clicks on one socket until that closes. Rejects if it never opens. */
async function listenOnce(services: Services, app: SlackApp, stop: AbortSignal): Promise<void> {
  const { store, settings, log } = services;
  const { SocketModeClient } = await import("@slack/socket-mode");
  const closed = new AbortController();
  const signal = AbortSignal.any([stop, closed.signal]);
  const pause = (ms: number): Promise<unknown> => sleep(ms, null, { signal }).catch(() => null);
  // The library's own reconnecting ends the process with an unhandled rejection when Slack cannot be reached.
  const client = new SocketModeClient({
    appToken: app.appToken,
    autoReconnectEnabled: false,
    logger: silent,
    clientOptions: clientOptions(settings, signal),
  });
  const underWay = new Set<Promise<void>>();
  client.on("disconnected", () => closed.abort());
  client.on("interactive", (envelope: Envelope) => {
    const handling: Promise<void> = handleInteraction(services, app, envelope)
      .catch((error: Error) =>
        log.warn({ cause: slackFailure(error)?.problem ?? error.message }, "a click in Slack got no reply"),
      )
      .finally(() => underWay.delete(handling));
    underWay.add(handling);
  });
  try {
    await Promise.race([
      client.start(),
      pause(CONNECT_MS).then(() => Promise.reject(new Error("No greeting came."))),
    ]);
    for (; !signal.aborted; await pause(HEARTBEAT_MS)) {
      await store
        .run(
          sql`
          UPDATE slack_apps SET connected_until = now() + make_interval(secs => ${(3 * HEARTBEAT_MS) / 1000})
          WHERE workspace_id = ${app.workspaceId}`,
        )
        .catch(() => {});
    }
  } finally {
    await Promise.all(underWay);
    closed.abort();
    void client.disconnect();
  }
}

/** Every replica has a socket, and Slack hands each click to one of them. */
export async function listen(services: Services, app: SlackApp, stop: AbortSignal): Promise<void> {
  for (let failures = 0; !stop.aborted;) {
    let askedPause = 0;
    try {
      await listenOnce(services, app, stop);
      failures = 0;
    } catch (error) {
      if (stop.aborted) return;
      const { problem = "Slack could not be reached.", pauseSeconds = 0 } = slackFailure(error) ?? {};
      if (failures++ === 0)
        services.log.warn({ cause: problem, workspaceId: app.workspaceId }, "no socket to Slack");
      await noteProblem(services.store, app, `The socket did not open. ${problem}`).catch(() => {});
      askedPause = pauseSeconds;
    }
    const seconds = Math.max(askedPause, Math.min(backoffSeconds(failures), LONGEST_BACKOFF_SECONDS));
    await sleep(seconds * 1000, null, { signal: stop }).catch(() => null);
  }
}
