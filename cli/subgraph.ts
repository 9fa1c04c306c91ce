import type { Command } from "commander";
import { sharedSettings } from "./gateway";
import { createLog, listeningCommand, publicUrlOption, type ServerOptions } from "./server-options";
import { untilStopped } from "./until-stopped";

export function subgraphCommand(): Command {
  return listeningCommand("subgraph")
    .description("Run one subgraph, for a gateway to call.")
    .argument("<name>", "access-control, agents, sessions or approvals")
    .addOption(publicUrlOption())
    .action(runSubgraph);
}

async function runSubgraph(name: string, options: ServerOptions): Promise<void> {
  const settings = await sharedSettings(options);
  if (!settings.PUBLIC_URL)
    throw new Error("Set PUBLIC_URL to the gateway's address: a subgraph makes links to it.");
  const { startSubgraph } = await import("../gateway/start");
  const subgraph = await startSubgraph(name, settings, await createLog(settings.LOG_LEVEL));
  await untilStopped(subgraph.stop, `listening on ${subgraph.url}`);
}
