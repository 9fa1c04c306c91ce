import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Logger } from "pino";
import { type Process, startGateway } from "../gateway/start";
import { inOneProcess } from "../gateway/subgraphs";
import { newSecret } from "../schema/authentication";
import type { Settings } from "../settings";
import { startWorker } from "../worker";
import { offerToOperator } from "./operator";

const LOOPBACK = /^(127(\.\d+){3}|::1|localhost)$/;

export interface Server extends Process {
  /** Null with no worker. */
  sandboxed: boolean | null;
}

/** The gateway, the subgraphs and a worker, in this process. */
export async function startServer(given: Settings, log: Logger, withWorker: boolean = true): Promise<Server> {
  const dataDir = given.COUNTERSIGN_DATA;
  const workerToken = given.WORKER_TOKEN ?? newSecret("other").secret;
  const operatorToken = newSecret("other").secret;
  const localOnly = LOOPBACK.test(given.HOST) && !given.PUBLIC_URL;
  await mkdir(dataDir, { recursive: true, mode: 0o700 }).catch((error: Error) => {
    throw new Error(`Cannot make the data folder (${error.message}). Choose another with --data.`);
  });

  const gateway = await startGateway(
    { ...inOneProcess(given), WORKER_TOKEN: workerToken, operatorToken, localOnly },
    log,
  );
  const ownUrl = gateway.url.replace(/\/\/(0\.0\.0\.0|\[::\]):/, "//127.0.0.1:");
  await offerToOperator(dataDir, { url: ownUrl, token: operatorToken });
  if (!withWorker) return { ...gateway, sandboxed: null };

  const worker = await startWorker({
    serverUrl: ownUrl,
    workerToken,
    workspacesDir: join(dataDir, "workspaces"),
    secretsDir: given.COUNTERSIGN_SECRETS_DIR,
    privateFolders: [dataDir],
    log,
  });
  return { ...gateway, sandboxed: worker.sandboxed, stop: () => worker.stop().then(gateway.stop) };
}
