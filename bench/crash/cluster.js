const { spawnSync } = require("node:child_process");
const { randomUUID } = require("node:crypto");
const { once } = require("node:events");
const { connect, createServer } = require("node:net");
const { join } = require("node:path");
const { createClient } = require("graphql-ws");
const WebSocket = require("ws");
const { requestJson } = require("../../dist/client/http");
const { CLI, countersignProcess, freePort, postgresProcess, query } = require("./processes");
const { setUpWorkspace } = require("./workspace");

const PATIENCE_MS = 120_000;

/** Gives connections to the replicas in turn, and to the next one when a replica refuses. */
async function startBalancer(ports) {
  let turn = 0;
  function pass(client, place, triesLeft) {
    const upstream = connect({ port: ports[place % ports.length], host: "127.0.0.1", noDelay: true });
    upstream.on("error", () => (triesLeft > 0 ? pass(client, place + 1, triesLeft - 1) : client.destroy()));
    upstream.on("connect", () => {
      triesLeft = 0;
      client.pipe(upstream).pipe(client);
      client.on("close", () => upstream.destroy());
    });
  }
  const server = createServer({ noDelay: true }, (client) =>
    pass(
      client.on("error", () => {}),
      turn++,
      ports.length - 1,
    ),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

/** PostgreSQL, two replicas behind a balancer, and two workers. */
async function startCluster(folder, limit) {
  const postgres = await postgresProcess(folder);
  await postgres.start();
  const ports = [await freePort(), await freePort()];
  const url = await startBalancer(ports);
  const secrets = { WORKER_TOKEN: randomUUID(), BOOTSTRAP_TOKEN: randomUUID() };
  const env = { PATH: process.env.PATH, DATABASE_URL: postgres.url, PUBLIC_URL: url, ...secrets };
  const logFile = join(folder, "countersign.log");
  const workspaces = join(folder, "workspaces");
  const processes = {
    server: ports.map((port) => countersignProcess(["gateway", "--port", port], env, logFile)),
    worker: ports.map(() =>
      countersignProcess(["worker", "--url", url, "--workspaces", workspaces], env, logFile),
    ),
    postgres: [postgres],
  };
  await Promise.all(processes.server.map((server) => server.start()));
  const [keys] = await Promise.all([
    setUpWorkspace(url, secrets.BOOTSTRAP_TOKEN, limit),
    ...processes.worker.map((worker) => worker.start()),
  ]);

  return {
    url,
    ...keys,
    limit,
    logFile,
    workspaces,
    query: (text) => query(postgres.url, text),
    command: (...args) => spawnSync(process.execPath, [CLI, ...args], { env, encoding: "utf8" }),
    /** Repeats under one idempotency key while the server is away. */
    async post(path, body, key = keys.token) {
      const options = { retryMs: PATIENCE_MS, headers: { "idempotency-key": randomUUID() } };
      return (await requestJson({ url, token: key }, path, body, options)).body;
    },
    /** A graphql-ws client that reconnects for ever. */
    socket: (key = keys.token) =>
      createClient({
        url: `${url.replace("http", "ws")}/graphql`,
        webSocketImpl: WebSocket,
        connectionParams: { authorization: `Bearer ${key}` },
        retryAttempts: Infinity,
        shouldRetry: () => true,
        retryWait: () => new Promise((resolve) => setTimeout(resolve, 200)),
      }),
    async killAndRestart(kind) {
      const victim = processes[kind][Math.floor(Math.random() * processes[kind].length)];
      const at = Date.now();
      await victim.kill();
      await victim.start();
      return { kind, at, backAt: Date.now() };
    },
    async stop() {
      await Promise.all([...processes.worker, ...processes.server].map((each) => each.kill()));
      await postgres.stop();
    },
  };
}

module.exports = { startCluster };
