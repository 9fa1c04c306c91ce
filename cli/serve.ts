import { styleText } from "node:util";
import type { Command } from "commander";
import type { Services } from "../schema";
import {
  createLog,
  dataOption,
  listeningCommand,
  publicUrlOption,
  type ServerOptions,
  settingsFrom,
} from "./server-options";
import { untilStopped } from "./until-stopped";

export function serveCommand(): Command {
  return listeningCommand("serve")
    .description(
      "Run everything in one process. DATABASE_URL selects PostgreSQL; without it the database is embedded.",
    )
    .addOption(dataOption())
    .addOption(publicUrlOption())
    .option("--no-worker", "leave hosted sessions to `countersign worker`")
    .action(serve);
}

/** It sets both colours, since a camera wants dark on light whatever the terminal's theme. */
async function qrCode(url: string): Promise<string[]> {
  const { renderUnicodeCompact } = await import("uqr");
  const rows = renderUnicodeCompact(url, { border: 2 }).split("\n");
  const shown = process.stdout.isTTY ? rows.map((row) => styleText(["whiteBright", "bgBlack"], row)) : rows;
  return [`Open ${url} on your phone:`, ...shown];
}

export async function greeting(url: string, services: Services): Promise<string[]> {
  const { firstOwnerLink } = await import("../subgraphs/access-control");
  const link = await firstOwnerLink(services);
  const { PUBLIC_URL } = services.settings;
  return [
    `listening on ${url}`,
    ...(PUBLIC_URL ? await qrCode(PUBLIC_URL) : []),
    ...(link ? [`Make the first owner at ${link}`] : []),
  ];
}

async function serve(options: ServerOptions & { worker: boolean }): Promise<void> {
  const settings = await settingsFrom(options);
  const { startServer } = await import("./start-server");
  const server = await startServer(settings, await createLog(settings.LOG_LEVEL), options.worker);
  await untilStopped(server.stop, ...(await greeting(server.url, server.services)));
}
