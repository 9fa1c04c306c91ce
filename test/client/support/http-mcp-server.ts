import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { atEnd } from "../../support";

/**
 * An MCP server over HTTP, with sessions, that keeps every message it acts on. `onCall` gives the result of a
 * tool call. `intercept` may answer any request in its place.
 */
export async function startHttpMcpServer(onCall, intercept = (_request, _response, _message) => false) {
  const received = [];
  const sessions = new Set();
  const streams = new Set();
  const answers = {
    initialize: ({ protocolVersion }) => ({
      protocolVersion,
      capabilities: { tools: { listChanged: true }, resources: {} },
      serverInfo: { name: "tracker", version: "1" },
    }),
    "resources/read": ({ uri }) => ({ contents: [{ uri, text: "a resource" }] }),
    "tools/list": () => ({
      tools: ["create_task", "list_tasks"].map((name) => ({ name, inputSchema: { type: "object" } })),
    }),
    "tools/call": onCall,
  };
  const server = createServer(async (request, response) => {
    const message = request.method === "POST" ? await json(request) : {};
    const { id, method, params } = message;
    if (intercept(request, response, message)) return;
    const sessionId = method === "initialize" ? randomUUID() : request.headers["mcp-session-id"];
    if (method === "initialize") sessions.add(sessionId);
    if (sessionId && !sessions.has(sessionId)) return response.writeHead(404).end("No such session");
    if (request.method === "DELETE") return response.writeHead(sessions.delete(sessionId) ? 200 : 400).end();
    if (request.method === "GET") {
      streams.add(response.on("close", () => streams.delete(response)));
      return response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    }
    received.push({ method, params, headers: request.headers });
    if (id === undefined) return response.writeHead(202).end();
    const result = await answers[method](params);
    response.writeHead(200, {
      "content-type": "application/json",
      ...(sessionId && { "mcp-session-id": sessionId }),
    });
    response.end(JSON.stringify({ jsonrpc: "2.0", id, result }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  atEnd(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/mcp`;
  return {
    url,
    proxy: ["mcp", "--name", "tracker", "--url", url],
    received,
    sessions,
    streams,
    calls: () => received.filter(({ method }) => method === "tools/call"),
    announce(method) {
      for (const stream of streams) stream.write(`data: ${JSON.stringify({ jsonrpc: "2.0", method })}\n\n`);
    },
  };
}
