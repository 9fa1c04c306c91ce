import type { Command } from "commander";
import type { Settings } from "../settings";
import { greeting } from "./serve";
import {
  createLog,
  listeningCommand,
  publicUrlOption,
  type ServerOptions,
  settingsFrom,
} from "./server-options";
import { untilStopped } from "./until-stopped";

export function gatewayCommand(): Command {
  return listeningCommand("gateway")
    .description(
      "Run the gateway, with each subgraph that has no address in ACCESS_CONTROL_URL, AGENTS_URL, SESSIONS_URL or APPROVALS_URL.",
    )
    .addOption(publicUrlOption())
    .action(runGateway);
}

export async function sharedSettings(options: ServerOptions): Promise<Settings> {
  const settings = await settingsFrom(options);
  if (!settings.DATABASE_URL)
    throw new Error("Set DATABASE_URL: processes that run apart share one PostgreSQL.");
  return settings;
}

async function runGateway(options: ServerOptions): Promise<void> {
  const settings = await sharedSettings(options);
  const { startGateway } = await import("../gateway/start");
  const gateway = await startGateway(settings, await createLog(settings.LOG_LEVEL));
  await untilStopped(gateway.stop, ...(await greeting(gateway.url, gateway.services)));
}
