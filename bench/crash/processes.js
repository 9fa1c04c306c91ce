const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const { chownSync, mkdirSync, openSync } = require("node:fs");
const { createServer } = require("node:net");
const { join } = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");
const { Client } = require("pg");
const { waitFor } = require("./waiting");

const CLI = join(__dirname, "../../dist/cli/main.js");
const START_MS = 120_000;

const running = new Set();
// On SIGQUIT, PostgreSQL takes its own children with it.
process.on("exit", () => running.forEach((child) => child.kill(child.isPostgres ? "SIGQUIT" : "SIGKILL")));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

function launch(program, args, options) {
  const child = spawn(program, args, options);
  running.add(child);
  child.ended = once(child, "exit").then(() => running.delete(child));
  return child;
}

/** Below the ports that the system hands to outgoing connections, one of which could take it during a restart. */
async function freePort() {
  const port = 20_000 + Math.floor(Math.random() * 10_000);
  const server = createServer().listen(port, "127.0.0.1");
  if (!(await once(server, "listening").catch(() => null))) return freePort();
  await once(server.close(), "close");
  return port;
}

/** A `countersign` process that can be killed and started again. One that ends by itself ends the run. */
function countersignProcess(args, env, logFile) {
  let child;
  return {
    async start() {
      const stdio = ["ignore", "pipe", openSync(logFile, "a")];
      const own = (child = launch(process.execPath, [CLI, ...args], { env, stdio }));
      own.ended.then(() => {
        if (!own.killed) throw new Error(`countersign ${args[0]} ended by itself. See ${logFile}`);
      });
      await once(own.stdout, "data");
    },
    async kill() {
      child.kill("SIGKILL");
      await child.ended;
    },
  };
}

async function query(url, text) {
  const client = new Client(url).on("error", () => {});
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

/** A new PostgreSQL cluster with the default settings, so with fsync and synchronous commit. */
async function postgresProcess(folder) {
  const output = (program, ...args) => execFileSync(program, args, { encoding: "utf8" }).trim();
  const bin = output("pg_config", "--bindir");
  const data = join(folder, "postgres");
  const port = await freePort();
  const url = `postgres://postgres@127.0.0.1:${port}/postgres`;
  const log = openSync(join(folder, "postgres.log"), "a");
  const options = { cwd: data, stdio: ["ignore", log, log] };
  mkdirSync(data, { mode: 0o700 });
  if (process.getuid() === 0) {
    // PostgreSQL refuses to run as root.
    Object.assign(options, {
      uid: Number(output("id", "-u", "nobody")),
      gid: Number(output("id", "-g", "nobody")),
    });
    chownSync(data, options.uid, options.gid);
  }
  execFileSync(
    join(bin, "initdb"),
    ["-D", data, "-U", "postgres", "--auth=trust", "--no-sync", "-E", "UTF8", "--no-locale"],
    options,
  );

  let child;
  function signalAll(signal) {
    // Stopped, it starts no backend and reaps none, so the list of its children stays true.
    child.kill("SIGSTOP");
    for (const pid of output("pgrep", "-P", String(child.pid)).split("\n")) process.kill(Number(pid), signal);
    child.kill(signal);
  }
  return {
    url,
    owner: { uid: options.uid, gid: options.gid },
    async start() {
      const answers = async () => {
        // It refuses to start while a killed backend still holds its shared memory.
        if (!running.has(child)) {
          child = launch(
            join(bin, "postgres"),
            ["-D", data, "-p", port, "-h", "127.0.0.1", "-k", ""],
            options,
          );
          child.isPostgres = true;
        }
        return query(url, "SELECT").catch(() => sleep(100, false));
      };
      await waitFor(answers, START_MS, "PostgreSQL");
    },
    signalAll,
    async kill() {
      signalAll("SIGKILL");
      await child.ended;
    },
    stop: () => (child.kill("SIGQUIT"), child.ended),
  };
}

module.exports = { CLI, countersignProcess, freePort, postgresProcess, query };
