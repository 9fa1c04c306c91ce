import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { Command, InvalidArgumentError, Option } from "commander";
import type { Settings } from "../settings";
import type { Worker } from "../worker";
import { createLog, settingsFrom } from "./server-options";
import { untilStopped } from "./until-stopped";

interface Options {
  url: string;
  workspaces: string;
  concurrency?: number;
  port?: string;
}

export function workerCommand(): Command {
  return new Command("worker")
    .description("Run hosted sessions apart from the server. WORKER_TOKEN must be the server's.")
    .addOption(new Option("--url <url>", "the server's address").env("COUNTERSIGN_URL").makeOptionMandatory())
    .requiredOption("--workspaces <dir>", "the sessions' folders, at the same path for all workers")
    .option("--concurrency <n>", "how many turns may work at once (default: 32)", parseCount)
    .option("--port <n>", "answer /healthz and /readyz on this port of HOST")
    .action(work);
}

async function work({ url, workspaces, concurrency, port }: Options): Promise<void> {
  const settings = await settingsFrom({ port });
  const { serverUrl } = await import("../client/credentials");
  const { isUnauthorized } = await import("../client/http");
  const { startWorker } = await import("../worker");
  const workerToken = settings.WORKER_TOKEN;
  if (!workerToken) throw new Error("Set WORKER_TOKEN, to the same value as on the server.");

  const worker = await startWorker({
    serverUrl: serverUrl(url),
    workerToken,
    workspacesDir: workspaces,
    secretsDir: settings.COUNTERSIGN_SECRETS_DIR,
    concurrency,
    log: await createLog(settings.LOG_LEVEL),
  }).catch((error: unknown) => {
    throw isUnauthorized(error)
      ? new Error("The server refused WORKER_TOKEN. Set the same value on both.")
      : error;
  });
  const probes = port === undefined ? null : await answerProbes(worker, settings);
  await untilStopped(
    () => worker.stop().finally(() => probes?.close()),
    `working for ${serverUrl(url)}, ${worker.sandboxed ? "with a" : "with no"} sandbox`,
    ...(probes ? [`answering probes on port ${(probes.address() as AddressInfo).port}`] : []),
  );
}

async function answerProbes(worker: Worker, { HOST, PORT }: Settings): Promise<Server> {
  const server = createServer(({ url }, response) => {
    if (url !== "/healthz" && url !== "/readyz") return void response.writeHead(404).end();
    const failure = url === "/readyz" ? worker.failure() : undefined;
    response.writeHead(failure ? 503 : 200, { "content-type": "application/json" });
    response.end(JSON.stringify({ status: failure ?? "ok" }));
  });
  await once(server.listen(PORT, HOST), "listening");
  return server;
}

function parseCount(text: string): number {
  const count = Number(text);
  if (!Number.isInteger(count) || count < 1)
    throw new InvalidArgumentError("Give a whole number, 1 or more.");
  return count;
}
