// A small task tracker that speaks MCP over HTTP, and keeps its tasks in memory.
// Run it with `node examples/task-tracker.js`. PORT sets its port, and TRACKER_TOKEN a bearer token to require.
const { once } = require("node:events");
const { createServer } = require("node:http");
const { Readable } = require("node:stream");
const { pipeline } = require("node:stream/promises");
const { createMcpHandler, McpServer } = require("@modelcontextprotocol/server");
const { z } = require("zod");

const asJson = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });

function trackerServer(tasks, origin) {
  const server = new McpServer({ name: "task-tracker", version: "1.0.0" });

  server.registerTool(
    "list_tasks",
    { description: "Lists all tasks.", annotations: { readOnlyHint: true } },
    () => asJson(tasks),
  );

  server.registerTool(
    "create_task",
    {
      description: "Creates a task.",
      inputSchema: z.object({
        title: z.string(),
        assignee: z.string().optional(),
        due: z.string().optional(),
        budget: z.number().optional(),
      }),
      annotations: { destructiveHint: false },
    },
    (fields) => {
      const id = tasks.length + 1;
      tasks.push({ id, ...fields, done: false, url: `${origin}/tasks/${id}` });
      return asJson(tasks.at(-1));
    },
  );

  server.registerTool(
    "complete_task",
    {
      description: "Marks a task as done.",
      inputSchema: z.object({ id: z.int() }),
      annotations: { destructiveHint: false, idempotentHint: true },
    },
    ({ id }) => {
      const task = tasks[id - 1];
      if (!task) throw new Error(`There is no task ${id}.`);
      task.done = true;
      return asJson(task);
    },
  );
  return server;
}

async function startTaskTracker({ port = 0, token } = {}) {
  const tasks = [];
  const http = createServer();
  await once(http.listen(port, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${http.address().port}`;
  const mcp = createMcpHandler(() => trackerServer(tasks, origin));

  async function answer(incoming) {
    const { method, headers } = incoming;
    const url = origin + incoming.url;
    const task = tasks.find((candidate) => candidate.url === url);
    if (task) return Response.json(task);
    if (incoming.url !== "/mcp") return new Response("Not found", { status: 404 });
    if (token && headers.authorization !== `Bearer ${token}`)
      return new Response("Wrong token", { status: 401 });
    return mcp.fetch(
      new Request(url, { method, headers, body: method === "POST" ? incoming : null, duplex: "half" }),
    );
  }

  http.on("request", (incoming, outgoing) => {
    answer(incoming)
      .then(({ status, headers, body }) =>
        pipeline(Readable.from(body ?? []), outgoing.writeHead(status, Object.fromEntries(headers))),
      )
      .catch(() => outgoing.destroy());
  });

  async function close() {
    http.closeAllConnections();
    await once(http.close(), "close");
  }
  return { url: `${origin}/mcp`, tasks, close };
}

module.exports = { startTaskTracker };

if (require.main === module) {
  startTaskTracker({ port: Number(process.env.PORT ?? 4100), token: process.env.TRACKER_TOKEN }).then(
    ({ url }) => console.log(`The task tracker's MCP address is ${url}`),
  );
}
