// Serves the fixture on loopback: with sessions before 2026-07-28, and with none from then on.
const { randomUUID } = require("node:crypto");
const { once } = require("node:events");
const { createServer } = require("node:http");
const { Readable } = require("node:stream");
const { buffer } = require("node:stream/consumers");
const { pipeline } = require("node:stream/promises");
const mcp = require("@modelcontextprotocol/server");
const { newServer } = require("./server");

/** Lets a client resume a stream. An event's id is its place in the list. */
function newEventStore() {
  const events = [];
  return {
    storeEvent: async (streamId, message) => String(events.push({ streamId, message })),
    async replayEventsAfter(lastId, { send }) {
      const { streamId } = events[lastId - 1];
      for (const [index, event] of events.entries())
        if (index >= lastId && event.streamId === streamId) await send(String(index + 1), event.message);
      return streamId;
    },
  };
}

async function startUpstream() {
  const stateless = mcp.createMcpHandler(() => newServer(() => stateless.notify), { legacy: "reject" });
  const sessions = new Map();

  async function answer(request) {
    const refusal = mcp.originValidationResponse(request, mcp.localhostAllowedOrigins());
    if (refusal) return refusal;
    if (!(await mcp.isLegacyRequest(request))) return stateless.fetch(request);
    const id = request.headers.get("mcp-session-id");
    if (id) return sessions.get(id)?.handleRequest(request) ?? new Response(null, { status: 404 });
    const transport = new mcp.WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (made) => sessions.set(made, transport),
      eventStore: newEventStore(),
      retryInterval: 200,
    });
    await newServer(() => stateless.notify).connect(transport);
    return transport.handleRequest(request);
  }

  const http = createServer(async (incoming, outgoing) => {
    const { method, headers } = incoming;
    const body = method === "POST" ? await buffer(incoming) : null;
    const response = await answer(new Request("http://127.0.0.1/mcp", { method, headers, body }));
    outgoing.writeHead(response.status, Object.fromEntries(response.headers)).flushHeaders();
    await pipeline(response.body ? Readable.fromWeb(response.body) : [], outgoing).catch(() => {});
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${http.address().port}/mcp`,
    close: () => http.close().closeAllConnections(),
  };
}

module.exports = { startUpstream };
