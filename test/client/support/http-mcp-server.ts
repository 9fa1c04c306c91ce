import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { atEnd } from "../../support";

/** An MCP server over HTTP that keeps every message. `onCall` gives the result of a tool call. */
export async function startHttpMcpServer(onCall) {
  const received = [];
  const answers = {
    initialize: ({ protocolVersion }) => ({
      protocolVersion,
      capabilities: { tools: {}, resources: {} },
      serverInfo: { name: "tracker", version: "1" },
    }),
    "resources/read": ({ uri }) => ({ contents: [{ uri, text: "a resource" }] }),
    "tools/call": onCall,
  };
  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(405).end();
    const { id, method, params } = await json(request);
    received.push({ method, params, headers: request.headers });
    if (id === undefined) return response.writeHead(202).end();
    const result = await answers[method](params);
    response.writeHead(200, { "content-type": "application/json" });
    response.end(JSON.stringify({ jsonrpc: "2.0", id, result }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  atEnd(() => server.close().closeAllConnections());
  return {
    proxy: ["mcp", "--name", "tracker", "--url", `http://127.0.0.1:${server.address().port}/mcp`],
    received,
    calls: () => received.filter(({ method }) => method === "tools/call"),
  };
}
