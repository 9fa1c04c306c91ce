import type { FastifyInstance } from "fastify";
import type { Logger } from "pino";
import type { Services } from "../schema/context";
import type { Settings } from "../settings";
import type { SubgraphDefinition } from "../schema/subgraph";
import { openStore, startSweeps, vacuumEmbedded } from "../store";
import { listen } from "./http";
import { remoteUrl, SUBGRAPHS } from "./subgraphs";

export interface Process {
  /** The address that it listens on. */
  url: string;
  services: Services;
  /** Finishes the requests under way, then closes the database. */
  stop: () => Promise<void>;
}

/** How long the requests under way have to finish. Orchestrators wait 30 seconds before they kill. */
const DRAIN_MS = 20_000;

async function start(
  settings: Settings,
  log: Logger,
  subgraphs: SubgraphDefinition[],
  createServer: (services: Services) => Promise<FastifyInstance>,
): Promise<Process> {
  const store = await openStore(
    {
      databaseUrl: settings.DATABASE_URL,
      dataDir: settings.COUNTERSIGN_DATA,
      poolSize: settings.DATABASE_POOL_SIZE,
    },
    log,
  );
  const services = { store, settings, log };
  try {
    const app = await createServer(services);
    const url = await listen(app, settings.HOST, settings.PORT);
    settings.baseUrl ||= url;
    const stopSweeps = startSweeps(
      [...subgraphs.flatMap(({ sweeps = [] }) => sweeps), ...(settings.DATABASE_URL ? [] : [vacuumEmbedded])],
      services,
    );
    async function stop(): Promise<void> {
      // A connection that is busy now would otherwise stay open, idle, until its keep-alive ran out.
      const closeIdle = setInterval(() => app.server.closeIdleConnections(), 50);
      const cutOff = setTimeout(() => app.server.closeAllConnections(), DRAIN_MS);
      await Promise.all([app.close(), stopSweeps()]);
      clearTimeout(cutOff);
      clearInterval(closeIdle);
      await store.close();
    }
    return { url, services, stop };
  } catch (error) {
    await store.close();
    throw error;
  }
}

/** The gateway, with every subgraph that has no address of its own. */
export function startGateway(settings: Settings, log: Logger): Promise<Process> {
  const inProcess = SUBGRAPHS.filter(({ name }) => !remoteUrl(name, settings));
  return start(settings, log, inProcess, async (services) => {
    await services.store.wakeups.listen();
    return (await import("./gateway-server")).createGatewayServer(services);
  });
}

export function startSubgraph(name: string, settings: Settings, log: Logger): Promise<Process> {
  const subgraph = SUBGRAPHS.find((candidate) => candidate.name === name);
  if (!subgraph)
    throw new Error(`No subgraph is named ${name}. They are: ${SUBGRAPHS.map((s) => s.name).join(", ")}.`);
  return start(settings, log, [subgraph], async (services) =>
    (await import("./subgraph-server")).createSubgraphServer(subgraph, services),
  );
}
