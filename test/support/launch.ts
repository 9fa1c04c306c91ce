// Starts the real program. It uses none of jest's globals, so the global set-up can use it too.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { cpSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "pg";
import { embeddedFolder } from "../../store/data-folder";

export const ROOT = join(__dirname, "../..");
export const CLI = join(ROOT, "dist/cli/main.js");
export const WORKER_TOKEN = "the-worker-token-of-the-test-servers";

/** A PostgreSQL on which tests may make databases. Without it, they use the embedded store. */
export const POSTGRES_URL = process.env.TEST_DATABASE_URL ?? process.env.DATABASE_URL;

export async function query(databaseUrl, text, values = []) {
  const client = new Client(databaseUrl);
  await client.connect();
  return client
    .query(text, values)
    .then(({ rows }) => rows)
    .finally(() => client.end());
}

/** Beside the data folder, which tests copy. */
export const sqlSocket = (dataDir) => `${dataDir}.sql`;

export async function createDatabase() {
  const name = `countersign_test_${randomUUID().replaceAll("-", "")}`;
  await query(POSTGRES_URL, `CREATE DATABASE ${name}`);
  return {
    url: new URL(`/${name}`, POSTGRES_URL).href,
    drop: () => query(POSTGRES_URL, `DROP DATABASE ${name} WITH (FORCE)`),
  };
}

/** Runs `countersign` with none of this machine's settings. `ended` gives its code and all that it printed. */
export function countersign(args, env = {}, nodeArgs = []) {
  const { PATH, HOME, TMPDIR } = process.env;
  const child = spawn(process.execPath, [...nodeArgs, CLI, ...args], {
    env: { PATH, HOME, TMPDIR, PASSWORD_HASH_COST: "1", WORKER_TOKEN, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const printed = { stdout: "", stderr: "" };
  child.stdout.on("data", (chunk) => (printed.stdout += chunk));
  child.stderr.on("data", (chunk) => (printed.stderr += chunk));
  const ended = once(child, "close").then(([code]) => ({ code, ...printed }));
  const output = () => printed.stdout + printed.stderr;

  async function printsLine(pattern) {
    while (!pattern.test(printed.stdout)) {
      const isOver = await Promise.race([once(child.stdout, "data").then(() => false), ended]);
      if (isOver) throw new Error(`countersign ${args[0]} ended early:\n${output()}`);
    }
    return pattern.exec(printed.stdout);
  }

  return {
    pid: child.pid,
    ended,
    output,
    printsLine,
    listening: async () => (await printsLine(/^listening on (\S+)\n/m))[1],
    stop: (signal = "SIGTERM") => (child.kill(signal), ended),
  };
}

/** `countersign serve` on a new data folder, and on a new database where there is PostgreSQL. */
export async function launchServer({ env = {}, args = [], embedded = !POSTGRES_URL } = {}) {
  const dataDir = realpathSync(mkdtempSync(join(tmpdir(), "countersign-test-")));
  const database = embedded || env.DATABASE_URL ? null : await createDatabase();
  const databaseUrl = env.DATABASE_URL ?? database?.url;
  if (!databaseUrl && process.env.EMPTY_EMBEDDED_DATABASE)
    cpSync(process.env.EMPTY_EMBEDDED_DATABASE, embeddedFolder(dataDir), { recursive: true });
  const run = (port, moreEnv = {}) =>
    countersign(
      ["serve", "--port", port, "--data", dataDir, ...args],
      {
        DATABASE_URL: databaseUrl,
        COUNTERSIGN_SECRETS_DIR: join(dataDir, "secrets"),
        TEST_SQL_SOCKET: databaseUrl ? undefined : sqlSocket(dataDir),
        ...env,
        ...moreEnv,
      },
      ["--require", join(__dirname, "preload.js")],
    );

  let running = run("0");
  const url = await running.listening();
  return {
    url,
    dataDir,
    databaseUrl,
    pid: () => running.pid,
    output: () => running.output(),
    stop: (signal?) => running.stop(signal),
    kill: () => running.stop("SIGKILL"),
    /** Starts it again on the same port and data, after `stop` or `kill`. */
    async start(moreEnv?) {
      running = run(new URL(url).port, moreEnv);
      await running.listening();
    },
    async remove() {
      await running.stop("SIGKILL");
      await database?.drop();
      rmSync(dataDir, { recursive: true, force: true, maxRetries: 3 });
      rmSync(sqlSocket(dataDir), { force: true });
    },
  };
}
