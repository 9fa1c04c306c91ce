import { Command } from "commander";
import { createLog, dataOption, type ServerOptions, settingsFrom } from "./server-options";

export function moveToPostgresCommand(): Command {
  return new Command("move-to-postgres")
    .description("Move the embedded database to the empty one at DATABASE_URL. Stop the server first.")
    .addOption(dataOption())
    .action(move);
}

async function move(options: ServerOptions): Promise<void> {
  const { DATABASE_URL, COUNTERSIGN_DATA } = await settingsFrom(options);
  if (!DATABASE_URL) throw new Error("Set DATABASE_URL to the PostgreSQL database to move to.");
  const { moveToPostgres } = await import("../store/move");
  const rows = await moveToPostgres(COUNTERSIGN_DATA, DATABASE_URL, await createLog("error"));
  console.log(`Moved ${rows} rows. Start the server with the same DATABASE_URL and the same data folder.`);
}
