const { execFileSync } = require("node:child_process");
const { setTimeout: sleep } = require("node:timers/promises");
const { createClient } = require("graphql-ws");
const WebSocket = require("ws");
const { milliseconds, times } = require("./measure");
const { serve } = require("./support");

const IDLE_SECONDS = 30;
const EVENTS = 20_000;

function residentMegabytes(pid) {
  return Math.round(Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)])) / 1024);
}

async function reportGrowth(what, { pid }, work) {
  const before = residentMegabytes(pid);
  const took = Math.round(await milliseconds(work));
  console.log(`${what}: ${took} ms, and from ${before} MB to ${residentMegabytes(pid)} MB`);
}

/** Reads a subscription until `isLast`, and leaves it open. */
async function subscribe({ url }, key, query, isLast) {
  const client = createClient({
    url: `${url.replace("http", "ws")}/graphql`,
    webSocketImpl: WebSocket,
    connectionParams: { authorization: `Bearer ${key}` },
    retryAttempts: 0,
  });
  await new Promise((resolve, reject) =>
    client.subscribe(
      { query },
      { next: ({ data }) => isLast(data) && resolve(), error: reject, complete() {} },
    ),
  );
}

async function idle() {
  const server = await serve();
  await reportGrowth(`Memory of serve, idle for ${IDLE_SECONDS} seconds`, server, () =>
    sleep(IDLE_SECONDS * 1000),
  );
}

async function largeRequests() {
  const server = await serve();
  const [{ call }, key] = [await server.attach(), await server.owner.key("read")];
  for (let n = 0; n < 10; n++) await call("", { tool: "publish", input: { text: ".".repeat(4_000_000) } });
  const inbox = "subscription { pendingRequestEvents { change request { id } } }";
  await reportGrowth("20 inbox subscribers, with ten requests of 4 MB", server, () =>
    times(20, () => subscribe(server, key, inbox, (data) => data.pendingRequestEvents.change === "SYNCED")),
  );
  const aliases = Array.from({ length: 14 }, (_, n) => `a${n}: input`).join(" ");
  await reportGrowth("Refusing 14 aliases of their inputs", server, () =>
    server.owner.api("/graphql", { query: `{ pendingRequests { nodes { ${aliases} } } }` }).then(
      () => Promise.reject(new Error("The answer was not refused.")),
      () => {},
    ),
  );
}

async function longStream() {
  const server = await serve({ DATABASE_URL: "" });
  const [{ sessionId, call, gate }, key] = [await server.attach(), await server.owner.key("read")];
  const content = "A line of a result.\n".repeat(100);
  for (let n = 0; n < EVENTS / 2; n++) {
    await call("echo hello", { call_id: `call-${n}` });
    await gate(`/gate/calls/call-${n}/result`, { attempt: "one", is_error: false, content });
  }
  const events = `subscription { sessionEvents(sessionId: "${sessionId}") { cursor data } }`;
  let seen = 0;
  await reportGrowth("Streaming 20,000 events from the embedded store", server, () =>
    subscribe(server, key, events, () => ++seen === EVENTS),
  );
}

module.exports = async function memory() {
  for (const measure of [idle, largeRequests, longStream]) await measure();
};
module.exports.residentMegabytes = residentMegabytes;
