import type { Services } from "../../../../schema";
import { startSweeps, type Sweep } from "../../../../store";
import { SlackApp } from "./app";
import { sendNext } from "./send";
import { listen } from "./socket";

/** Each app's loops, by its tokens, with the function that ends them. */
const running = new Map<string, () => Promise<void>>();

function startApp(services: Services, app: SlackApp): () => Promise<void> {
  return startSweeps(
    [
      { name: "send Slack messages", everyMs: 250, run: (_, stop) => sendNext(services, app, stop) },
      {
        name: "take clicks from Slack",
        everyMs: 1000,
        run: (_, stop) => listen(services, app, stop).then(() => false),
      },
    ],
    services,
  );
}

async function stopAllBut(kept: string[]): Promise<void> {
  const gone = [...running].filter(([tokens]) => !kept.includes(tokens));
  await Promise.all(gone.map(([tokens, stop]) => running.delete(tokens) && stop()));
}

/** Keeps a socket and a sender running for each workspace that has an app. */
export const runSlackApps: Sweep<Services> = {
  name: "run Slack apps",
  everyMs: 1000,
  async run(services) {
    const apps = await services.store.repository(SlackApp).find();
    const byTokens = new Map(apps.map((app) => [`${app.workspaceId} ${app.appToken} ${app.botToken}`, app]));
    await stopAllBut([...byTokens.keys()]);
    for (const [tokens, app] of byTokens)
      if (!running.has(tokens)) running.set(tokens, startApp(services, app));
    return false;
  },
  finish: () => stopAllBut([]),
};
