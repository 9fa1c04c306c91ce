import { once } from "node:events";
import { Command, InvalidArgumentError, Option } from "commander";

interface Options {
  url: string;
  workspaces: string;
  concurrency?: number;
}

export function workerCommand(): Command {
  return new Command("worker")
    .description("Run hosted sessions apart from the server. WORKER_TOKEN must be the server's.")
    .addOption(new Option("--url <url>", "the server's address").env("COUNTERSIGN_URL").makeOptionMandatory())
    .requiredOption("--workspaces <dir>", "the sessions' folders, at the same path for all workers")
    .option("--concurrency <n>", "how many turns may work at once (default: 32)", parseCount)
    .action(work);
}

async function work({ url, workspaces, concurrency }: Options): Promise<void> {
  const { pino } = await import("pino");
  const { serverUrl } = await import("../client/credentials");
  const { isUnauthorized } = await import("../client/http");
  const { startWorker } = await import("../worker");
  const workerToken = process.env.WORKER_TOKEN?.trim();
  if (!workerToken) throw new Error("Set WORKER_TOKEN, to the same value as on the server.");

  const stopRequested = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  const worker = await startWorker({
    serverUrl: serverUrl(url),
    workerToken,
    workspacesDir: workspaces,
    secretsDir: process.env.COUNTERSIGN_SECRETS_DIR,
    concurrency,
    log: pino({ level: process.env.LOG_LEVEL ?? "info" }, process.stderr),
  }).catch((error: unknown) => {
    throw isUnauthorized(error)
      ? new Error("The server refused WORKER_TOKEN. Set the same value on both.")
      : error;
  });
  console.log(`working for ${serverUrl(url)}, ${worker.sandboxed ? "with a" : "with no"} sandbox`);
  await stopRequested;
  await worker.stop();
}

function parseCount(text: string): number {
  const count = Number(text);
  if (!Number.isInteger(count) || count < 1)
    throw new InvalidArgumentError("Give a whole number, 1 or more.");
  return count;
}
