// Runs docker-compose.yml without Docker: the same commands and variables, with loopback ports for its host names.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { atEnd, countersign, ROOT } from "../support";
import { emptyDatabase, relay, temporaryFolder } from "./support";

export const SECRETS = {
  POSTGRES_PASSWORD: "a password",
  WORKER_TOKEN: "the-worker-token-of-the-compose-test",
};

export function composeServices() {
  const text = readFileSync(join(ROOT, "docker-compose.yml"), "utf8").replace(
    /\$\{(\w+):([-?])([^}]*)\}/g,
    (_, name, kind, fallback) => JSON.stringify(kind === "?" ? SECRETS[name] : fallback),
  );
  return parse(text, { merge: true }).services;
}

export async function composeProject() {
  const { postgres, ...services } = composeServices();
  const databaseUrl = await emptyDatabase();
  const volume = temporaryFolder();
  // As Docker's own DNS does, a service's name leads to each of its replicas in turn.
  const names = {};
  for (const name of Object.keys(services)) names[name] = await relay();

  function locally(value) {
    const url = URL.canParse(value) ? new URL(value) : null;
    if (url?.hostname === "postgres") return databaseUrl;
    if (url?.port === "4000" && names[url.hostname]) return `http://${names[url.hostname].host}`;
    return value === "4000" ? "0" : value.replace(/^\/(data|run)\//, `${volume}/`);
  }

  /** Starts one more replica, and waits until it would pass its health check. */
  async function up(name) {
    const { command, environment } = services[name];
    const variables = Object.entries(environment).map(([key, value]) => [key, locally(value)]);
    const fromImage = { NODE_ENV: "production", PORT: "0", WORKER_TOKEN: undefined };
    const replica = countersign(command.map(locally), { ...fromImage, ...Object.fromEntries(variables) });
    atEnd(() => replica.stop("SIGKILL"));
    const [, port] = await replica.printsLine(/^(?:listening on \S+:|answering probes on port )(\d+)\n/m);
    const url = `http://127.0.0.1:${port}`;
    expect((await fetch(`${url}/readyz`)).status).toBe(200);
    names[name].add(url);
    return { ...replica, url };
  }

  return { up, names, volume };
}
