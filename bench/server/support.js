// What the server's benchmarks share: a database, the real program, and a light HTTP client.
const { fork, spawn } = require("node:child_process");
const { randomBytes, randomUUID } = require("node:crypto");
const { once } = require("node:events");
const { mkdtempSync, readFileSync, rmSync } = require("node:fs");
const { tmpdir } = require("node:os");
const { join } = require("node:path");
const { createInterface } = require("node:readline");
const { Client } = require("pg");
const { Agent } = require("undici");

const CLI = join(__dirname, "../../dist/cli/main.js");
const PASSWORD = "a password for a benchmark";
const BOOTSTRAP_TOKEN = randomBytes(24).toString("hex");
const dispatcher = new Agent({ keepAliveTimeout: 60_000 });
const cleanups = [];

async function cleanUp() {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
}

async function query(url, text, values) {
  const client = new Client(url);
  await client.connect();
  return client.query(text, values).finally(() => client.end());
}

async function newDatabase() {
  const { DATABASE_URL } = process.env;
  const name = `countersign_bench_${randomBytes(6).toString("hex")}`;
  await query(DATABASE_URL, `CREATE DATABASE ${name}`);
  await query(DATABASE_URL, `ALTER DATABASE ${name} SET synchronous_commit = on`);
  cleanups.push(() => query(DATABASE_URL, `DROP DATABASE ${name} WITH (FORCE)`));
  return new URL(`/${name}`, DATABASE_URL).href;
}

function stopAtEnd(child) {
  const exited = once(child, "exit");
  cleanups.push(() => (child.kill(), exited));
  return child;
}

/** Runs a Node program that prints `listening on URL`. NODE_ARGS reaches it, for `--cpu-prof`. */
async function listening(args, env) {
  const nodeArgs = process.env.NODE_ARGS?.split(" ") ?? [];
  const options = {
    env: { ...process.env, NODE_ENV: "production", ...env },
    stdio: ["ignore", "pipe", "inherit"],
  };
  const child = stopAtEnd(spawn(process.execPath, [...nodeArgs, ...args], options));
  for await (const line of createInterface(child.stdout)) {
    if (line.startsWith("listening on ")) return { url: line.split(" ")[2], pid: child.pid };
  }
  throw new Error(`${args.join(" ")} did not start.`);
}

/** A helper process that talks by messages. */
function helper(file, ...args) {
  return stopAtEnd(fork(join(__dirname, file), args, { serialization: "advanced" }));
}

function countersign(args, databaseUrl, env = {}) {
  return listening([CLI, ...args, "--port", "0"], {
    DATABASE_URL: databaseUrl,
    BOOTSTRAP_TOKEN,
    LOG_LEVEL: "error",
    ...env,
  });
}

/** Gives a function that sends a request, and returns the JSON of a success. */
function client(origin, headers = {}) {
  return async (path, body, method = body ? "POST" : "GET") => {
    const sent = {
      "content-type": "application/json",
      "x-requested-with": "bench",
      "idempotency-key": randomUUID(),
      ...headers,
    };
    const response = await dispatcher.request({
      origin,
      path,
      method,
      headers: sent,
      body: body && JSON.stringify(body),
    });
    const answer = await response.body.json();
    if (response.statusCode >= 300 || answer.errors)
      throw new Error(`${method} ${path}: ${JSON.stringify(answer)}`);
    return Object.defineProperty(answer, "cookie", { value: response.headers["set-cookie"]?.split(";")[0] });
  };
}

const bearer = (origin, secret) => client(origin, { authorization: `Bearer ${secret}` });

async function person(url, email) {
  const { user_id: userId, cookie } = await client(url)("/v1/auth/login", { email, password: PASSWORD });
  const api = client(url, { cookie });
  const key = async (...scopes) =>
    (await api("/v1/api-keys", { kind: "personal", scopes: scopes.map((name) => `sessions:${name}`) }))
      .secret;
  return { userId, api, key };
}

/** `countersign serve` on a new database, with a workspace and its owner. With no DATABASE_URL, on the embedded store. */
async function serve(env = {}) {
  const databaseUrl = process.env.DATABASE_URL && (await newDatabase());
  const dataDir = mkdtempSync(join(tmpdir(), "countersign-bench-"));
  cleanups.push(() => rmSync(dataDir, { recursive: true }));
  const server = await countersign(["serve", "--data", dataDir], databaseUrl, {
    PASSWORD_HASH_COST: "1",
    ...env,
  });

  async function addWorkspace(slug) {
    const { token } = JSON.parse(readFileSync(join(dataDir, "operator.json"), "utf8"));
    const { data } = await bearer(server.url, token)("/graphql", { query: "mutation { createSetupLink }" });
    return newWorkspace(server, new URL(data.createSetupLink).hash.slice(1), slug);
  }

  const sql = (text, values) => query(databaseUrl, text, values);
  return {
    ...server,
    databaseUrl,
    sql,
    addWorkspace,
    ...(await newWorkspace(server, BOOTSTRAP_TOKEN, "bench")),
  };
}

async function newWorkspace(server, setupToken, slug) {
  const anyone = client(server.url);
  const names = { display_name: "Owner", workspace_name: slug, workspace_slug: slug };
  const email = `owner@${slug}.example`;
  const { workspace } = await anyone("/v1/auth/bootstrap", {
    bootstrap_token: setupToken,
    email,
    password: PASSWORD,
    ...names,
  });
  const owner = await person(server.url, email);

  async function addMember() {
    const address = `${randomUUID()}@bench.example`;
    const { invite_token: token } = await owner.api("/v1/invites", { email: address, role: "member" });
    await anyone("/v1/invites/accept", { token, password: PASSWORD });
    return person(server.url, address);
  }

  async function attach(who = owner, body = {}) {
    const { session_id: sessionId, gate_token } = await who.api("/v1/attached-sessions", body);
    const gate = bearer(server.url, gate_token);
    const call = (command, more) =>
      gate("/gate/calls", {
        call_id: randomUUID(),
        attempt: "one",
        tool: "Bash",
        input: { command },
        ...more,
      });
    return { sessionId, call, gate, gateToken: gate_token };
  }

  return { workspaceId: workspace.id, owner, addMember, attach };
}

module.exports = { bearer, cleanUp, client, countersign, helper, listening, newDatabase, serve };
