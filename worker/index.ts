import { mkdir, realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { messageOf } from "../client/http";
import { claimWork, type Work } from "./claim";
import type { Host } from "./host";
import { PushRun } from "./push-run";
import { findSandbox } from "./sandbox/bubblewrap";
import { TurnRun } from "./turn-run";
import { keepRemovingEmptied } from "./workspace/remove-emptied";

const DEFAULT_CONCURRENCY = 32;
const FULL_PAUSE_MS = 100;
const FAILURE_PAUSE_MS = 1_000;

export interface WorkerOptions {
  serverUrl: string;
  workerToken: string;
  workspacesDir: string;
  secretsDir?: string;
  /** Countersign's own folders, whose files count as secrets. */
  privateFolders?: string[];
  /** How many turns may work at once. A turn that waits for a person is not counted. */
  concurrency?: number;
  log: Logger;
}

export interface Worker {
  sandboxed: boolean;
  /** Why it cannot claim turns at the moment, if it cannot. */
  failure(): string | undefined;
  /** Kills what is running and leaves open requests open, for the next worker to take up. */
  stop(): Promise<void>;
}

/** Starts to run hosted turns. It rejects when the server is away or refuses the token. */
export async function startWorker(options: WorkerOptions): Promise<Worker> {
  const { log, concurrency = DEFAULT_CONCURRENCY } = options;
  const host = await prepareHost(options);
  const sandboxed = await findSandbox(log);
  const server = { url: options.serverUrl, token: options.workerToken };
  const stopping = new AbortController();
  const { signal } = stopping;
  const runs = new Set<TurnRun | PushRun>();
  let lastFailure: string | undefined;

  function start({ claim, push }: Work): void {
    for (const run of [claim && new TurnRun(claim, host), push && new PushRun(push, server, host)]) {
      if (!run) continue;
      runs.add(run);
      void run.ended.then(() => runs.delete(run));
    }
  }

  async function keepClaiming(): Promise<void> {
    const pause = (ms: number) => sleep(ms, undefined, { signal }).catch(() => {});
    while (!signal.aborted) {
      if ([...runs].filter((run) => !run.isWaiting).length >= concurrency) {
        await pause(FULL_PAUSE_MS);
        continue;
      }
      try {
        start(await claimWork(server, { sandboxed, wait: true, signal }));
        lastFailure = undefined;
      } catch (error) {
        const failure = messageOf(error);
        if (!signal.aborted && failure !== lastFailure)
          log.warn(`Cannot claim turns, and will retry: ${failure}`);
        lastFailure = failure;
        await pause(FAILURE_PAUSE_MS);
      }
    }
  }

  start(await claimWork(server, { sandboxed, wait: false, signal }));
  const loops = [keepClaiming(), keepRemovingEmptied(server, host, signal)];
  return {
    sandboxed,
    failure: () => lastFailure,
    async stop() {
      stopping.abort();
      await Promise.all(loops);
      await Promise.all([...runs].map((run) => run.abandon()));
    },
  };
}

async function prepareHost(options: WorkerOptions): Promise<Host> {
  await mkdir(options.workspacesDir, { recursive: true, mode: 0o700 });
  const workspacesDir = await realpath(options.workspacesDir);
  const secretsDir = options.secretsDir ? resolve(options.secretsDir) : undefined;
  const privateFolders = [
    ...(options.privateFolders ?? []),
    workspacesDir,
    ...(secretsDir ? [secretsDir] : []),
  ];
  return {
    serverUrl: options.serverUrl,
    workspacesDir,
    secretsDir,
    privateFolders: privateFolders.map((folder) => resolve(folder)),
    log: options.log,
  };
}
