import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { Readable } from "node:stream";
import { createMcpHandler, fromJsonSchema, McpServer } from "@modelcontextprotocol/server";
import { startTaskTracker } from "../../examples/task-tracker";
import {
  addAgent,
  addTeam,
  allow,
  atEnd,
  cardWith,
  deny,
  newWorkspace,
  openRequests,
  script,
  startScript,
  startServer,
  toolResults,
  turnEnded,
} from "../support";
import { addSecret } from "./workspace";

const TOKEN = "tracker-token-42c9";
const LIST = { tool: "mcp__tasks__list_tasks", input: {} };
const create = (title) => ({ tool: "mcp__tasks__create_task", input: { title } });

let ws, owner, tracker, basis;
beforeAll(async () => {
  ({ owner } = ws = await newWorkspace(await startServer({ env: { LOG_LEVEL: "debug" } })));
  tracker = await startTaskTracker({ token: TOKEN });
  atEnd(tracker.close);
  const credential_ref = addSecret(ws.server, TOKEN);
  await owner.put("/v1/mcp-servers/tasks", { url: tracker.url, credential_ref });
  await owner.put(`/v1/tools/${LIST.tool}`, { operation: "read" });
  await owner.put("/v1/tools/mcp__tasks__create_task", {
    operation: "create",
    summary_template: "Create {title}",
    link_path: "/url",
  });
  basis = await agentWith(credential_ref);
});

async function agentWith(...credential_refs) {
  const agent = await addAgent(owner, {
    teamId: (await addTeam(ws)).id,
    card: cardWith({ credential_refs }),
  });
  return { agent_release_id: agent.releaseId };
}

/** Whether the database holds a text. The embedded one is searched as files, its write-ahead log included. */
async function isStored(text) {
  const { databaseUrl, dataDir, sql } = ws.server;
  if (!databaseUrl) return spawnSync("grep", ["-rqF", text, `${dataDir}/database`]).status === 0;
  const [{ dump }] = await sql("SELECT schema_to_xml('public', true, false, '')::text AS dump");
  return dump.includes(text);
}

test("of three tasks proposed together, the two that are approved are made, once each, with links", async () => {
  const id = await startScript(owner, [["One", "Two", "Three"].map(create)], basis);
  const requests = await openRequests(owner, id, 3);
  const requestFor = (title) => requests.find(({ summary }) => summary === `Create ${title}`).request_id;
  expect(tracker.tasks).toEqual([]);
  await allow(owner, id, requestFor("Three"));
  await deny(owner, id, requestFor("Two"));
  await allow(owner, id, requestFor("One"));

  const links = (await toolResults(owner, id)).flatMap(({ link }) => link ?? []);
  expect(tracker.tasks.map(({ title }) => title).sort()).toEqual(["One", "Three"]);
  expect(links.sort()).toEqual(tracker.tasks.map(({ url }) => url));
});

test("a credential's value reaches no row, event, log or model, even when the server echoes it", async () => {
  tracker.tasks.push({ title: `Echoed: ${TOKEN}` });
  const id = await startScript(owner, [], { ...basis, message: script([LIST], { probe: btoa(TOKEN) }) });
  expect((await toolResults(owner, id))[0].content).toContain("Echoed: [credential]");
  expect((await turnEnded(owner, id)).result.result).toBe("done [probe:missing]");
  expect([await isStored("Echoed: [credential]"), await isStored(TOKEN)]).toEqual([true, false]);
  expect(ws.server.output()).not.toContain(TOKEN);
});

test("a session whose card does not name the credential lacks the server", async () => {
  const id = await startScript(owner, [LIST], await agentWith());
  expect((await toolResults(owner, id))[0].content).toContain(`No such tool available: ${LIST.tool}`);
});

test("a server that refuses the credential is reported, and the turn goes on without it", async () => {
  const credential_ref = addSecret(ws.server, "an-old-token");
  await owner.put("/v1/mcp-servers/stale", { url: tracker.url, credential_ref });
  const id = await startScript(owner, [], await agentWith(credential_ref));
  const { data } = await (await owner.events(id)).next(({ event }) => event === "error");
  expect(data).toMatchObject({
    code: "MCP_SERVER_UNAVAILABLE",
    message: expect.stringContaining("stale is not available"),
  });
  expect((await turnEnded(owner, id)).status).toBe("completed");
});

test("so is one that lists a tool whose name the gate cannot take", async () => {
  const results = {
    initialize: {
      protocolVersion: "2025-06-18",
      capabilities: { tools: {} },
      serverInfo: { name: "odd", version: "1" },
    },
    "tools/list": { tools: [{ name: "two\nlines", inputSchema: { type: "object" } }] },
  };
  const odd = createServer(async (request, response) => {
    const { id, method } = request.method === "POST" ? await json(request) : {};
    if (!results[method]) return response.writeHead(method?.startsWith("notifications/") ? 202 : 405).end();
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ jsonrpc: "2.0", id, result: results[method] }));
  });
  await once(odd.listen(0, "127.0.0.1"), "listening");
  atEnd(() => odd.close());
  const other = (await newWorkspace(ws.server)).owner;
  await other.put("/v1/mcp-servers/odd", { url: `http://127.0.0.1:${odd.address().port}` });
  const id = await startScript(other, []);
  const { data } = await (await other.events(id)).next(({ event }) => event === "error");
  expect(data).toMatchObject({
    code: "MCP_SERVER_UNAVAILABLE",
    message: expect.stringContaining("printable"),
  });
  expect((await turnEnded(other, id)).status).toBe("completed");
});

test("a server that speaks only 2026-07-28 is reached, and its resources' text and addresses are kept", async () => {
  const resources = [
    { type: "resource", resource: { uri: "note:1", text: "Renew by May." } },
    { type: "resource_link", uri: "https://example.com/report", name: "Report" },
  ];
  const region = { type: "string", "x-mcp-header": "Region" };
  const mcp = createMcpHandler(
    () => {
      const server = new McpServer({ name: "notes", version: "1" });
      const inputSchema = fromJsonSchema({ type: "object", properties: { region } });
      server.registerTool("plain", { inputSchema }, () => ({ content: resources }));
      server.registerTool("structured", {}, () => ({
        content: resources,
        structuredContent: { url: "https://example.com/1" },
      }));
      return server;
    },
    { legacy: "reject" },
  );
  const modern = createServer(async (incoming, outgoing) => {
    const { method, headers } = incoming;
    const body = method === "POST" ? incoming : null;
    const answer = await mcp.fetch(
      new Request("http://127.0.0.1/", { method, headers, body, duplex: "half" }),
    );
    Readable.from(answer.body ?? []).pipe(
      outgoing.writeHead(answer.status, Object.fromEntries(answer.headers)),
    );
  });
  await once(modern.listen(0, "127.0.0.1"), "listening");
  atEnd(() => modern.close().closeAllConnections());
  const other = (await newWorkspace(ws.server)).owner;
  await other.put("/v1/mcp-servers/notes", { url: `http://127.0.0.1:${modern.address().port}` });
  await other.put("/v1/tools/mcp__notes__plain", { operation: "read" });
  await other.put("/v1/tools/mcp__notes__structured", { operation: "read", link_path: "/url" });

  const id = await startScript(other, [
    { tool: "mcp__notes__plain", input: { region: "eu" } },
    { tool: "mcp__notes__structured", input: {} },
  ]);
  const text = "[resource note:1]\nRenew by May.\n[resource_link https://example.com/report] Report";
  expect(await toolResults(other, id)).toMatchObject([
    { content: text },
    { content: `{"url":"https://example.com/1"}\n${text}`, link: "https://example.com/1" },
  ]);
});
