import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import WebSocket from "ws";
import { atEnd, createDatabase } from "../support";

export const EVENTS = `subscription ($id: ID!, $after: String) { sessionEvents(sessionId: $id, after: $after) { cursor type data } }`;
export const INBOX = `subscription { pendingRequestEvents { change request { id summary session { id agent { name } } } } }`;

export const STACK_TRACE = /(\n|\\n)\s+at /;

export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "countersign-test-")));
  atEnd(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

export async function emptyDatabase() {
  const database = await createDatabase();
  atEnd(database.drop);
  return database.url;
}

/** `test`, for one that needs a system program. CI must have it. */
export function testWith(program) {
  return process.env.CI || !spawnSync(program, ["--version"]).error ? test : test.skip;
}

export function logLines(output) {
  return output
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line));
}

/** The value of the sample that starts so, such as `countersign_open_calls{state="pending"}`. */
export async function metric(server, sample, headers = {}) {
  const lines = (await (await fetch(`${server.url}/metrics`, { headers })).text()).split("\n");
  const line = lines.find((candidate) => candidate.startsWith(`${sample} `));
  return line === undefined ? undefined : Number(line.slice(sample.length));
}

/** A port whose connections go to `targets` in turn. With none, each is cut at once. */
export async function relay(...targets) {
  const sockets = new Set();
  let turn = 0;
  const server = createServer((client) => {
    if (targets.length === 0) return client.resetAndDestroy();
    const { hostname, port } = new URL(targets[turn++ % targets.length]);
    const upstream = connect(port || 5432, hostname);
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(from);
      from.on("error", () => to.destroy()).on("close", () => sockets.delete(from));
      from.setNoDelay().pipe(to);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  function cut() {
    targets = [];
    for (const socket of sockets) socket.destroy();
  }
  atEnd(() => (cut(), server.close()));
  return { host: `127.0.0.1:${server.address().port}`, cut, add: (target) => targets.push(target) };
}

/** A graphql-ws connection without the library's client, for tests of what the client would hide. */
export async function rawSocket(api) {
  const socket = new WebSocket(`${api.url.replace("http", "ws")}/graphql`, "graphql-transport-ws", {
    headers: api.headers,
  });
  atEnd(() => socket.terminate());
  const messages = [];
  socket.on("message", (data) => messages.push(JSON.parse(data)));
  const closed = once(socket, "close").then(([code, reason]) => ({ code, reason: String(reason) }));
  const send = (message) => socket.send(JSON.stringify(message));
  await once(socket, "open");
  send({ type: "connection_init" });
  await Promise.race([once(socket, "message"), closed]);
  const start = (id, query, variables?) => send({ id, type: "subscribe", payload: { query, variables } });
  return { socket, messages, closed, send, start };
}
