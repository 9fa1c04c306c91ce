import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { control, eventually, onPostgres, startServer } from "../support";
import { startHttpMcpServer } from "./support/http-mcp-server";
import { FILESYSTEM_SERVER } from "./support/machine";
import { attachedUser } from "./support/user";

const MIB = 1024 * 1024;
const textOf = (result) => result.content[0].text;
const created = () => ({ content: [{ type: "text", text: "Created" }] });
const createTask = { name: "create_task", arguments: { title: "Renew" } };
const listTasks = { name: "list_tasks", arguments: {} };

test("a server that forgets its session is initialized again, and the approved call runs once", async () => {
  const user = await attachedUser();
  const server = await startHttpMcpServer(created);
  const client = await user.mcpClient(server.proxy);
  const call = client.callTool(createTask);
  const card = await user.card();
  server.sessions.clear();
  await user.allow(card);
  expect(textOf(await call)).toBe("Created");

  server.sessions.clear();
  await Promise.all([client.listTools(), client.readResource({ uri: "note:1" })]);
  const handshakes = server.received.filter(({ method }) => method === "initialize");
  expect(handshakes.map(({ params }) => params.clientInfo.name)).toEqual(["test", "test", "test"]);
  expect(server.calls()).toHaveLength(1);
});

test("what the server announces of its own accord reaches the client, also after its stream broke", async () => {
  const user = await attachedUser();
  const server = await startHttpMcpServer(created);
  const client = await user.mcpClient(server.proxy);
  const heard = jest.fn();
  client.setNotificationHandler("notifications/tools/list_changed", heard);
  for (const times of [1, 2]) {
    await eventually(() => expect(server.streams.size).toBe(1));
    server.announce("notifications/tools/list_changed");
    await eventually(() => expect(heard).toHaveBeenCalledTimes(times));
    for (const stream of server.streams) server.streams.delete(stream.destroy());
  }
});

test.each([
  [401, /^Not run\..*demands OAuth/],
  [429, /^Not run\..*status 429/],
  [502, /status 502.*may have run/],
])("the model is told what a server's %i means for its call", async (status, text) => {
  const user = await attachedUser();
  await user.owner.put("/v1/tools/mcp__tracker__list_tasks", { operation: "read" });
  const challenge = { "www-authenticate": 'Bearer resource_metadata="http://127.0.0.1/metadata"' };
  const server = await startHttpMcpServer(created, (_, response) =>
    response.writeHead(status, challenge).end(),
  );
  expect(textOf(await user.rawMcpClient(server.proxy).request("tools/call", listTasks))).toMatch(text);
});

test("a result over 10 MiB is delivered, an oversized request is answered, and the proxy goes on", async () => {
  const user = await attachedUser();
  await user.owner.put("/v1/tools/mcp__files__read_media_file", { operation: "read" });
  const [path, picture] = [join(user.project, "photo.png"), randomBytes(4 * MIB)];
  writeFileSync(path, picture);
  const client = user.rawMcpClient(user.filesystemProxy());
  const send = (method, params) => client.exchange(JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }));

  const answer = await send("tools/call", { name: "read_media_file", arguments: { path } });
  expect(answer.length).toBeGreaterThan(10 * MIB);
  expect(Buffer.from(JSON.parse(answer).result.content[0].data, "base64").equals(picture)).toBe(true);

  const content = "x".repeat(11 * MIB);
  expect(await send("tools/call", { name: "write_file", arguments: { path, content } })).toMatch(
    /Not run.*4 MiB/,
  );
  expect(await send("resources/read", { uri: content })).toContain("limit of 10 MiB");
  expect(await client.request("ping")).toEqual({});
});

test("when the client leaves, the proxy ends, and so does a stubborn server behind a shell", async () => {
  const user = await attachedUser();
  user.write({
    "server.mjs": `import { writeFileSync } from "node:fs";
      writeFileSync("pid", String(process.pid));
      process.on("SIGTERM", () => {});
      setTimeout(() => process.exit(), 150_000);
      await import(${JSON.stringify(FILESYSTEM_SERVER)});`,
  });
  const command = ["sh", "-c", `"${process.execPath}" server.mjs .; true`];
  const client = user.rawMcpClient(["mcp", "--name", "files", "--", ...command]);
  await client.request("ping");
  const pid = readFileSync(join(user.project, "pid"), "utf8");
  const isRunning = async () =>
    /^\s*[^Z\s]/.test((await user.start("ps", ["-o", "stat=", "-p", pid])).stdout);
  expect(await isRunning()).toBe(true);

  client.ended.child.stdin.end();
  expect((await client.ended).code).toBe(0);
  expect(await isRunning()).toBe(false);
});

onPostgres("after 24 idle hours", () => {
  test("the proxy goes on in a new session, unless a person ended or paused it", async () => {
    const countersign = await startServer();
    const server = await startHttpMcpServer(created);
    const [idle, closed, paused] = await Promise.all(
      [null, "close", "pause"].map(async (action) => {
        const user = await attachedUser(countersign);
        await user.owner.put("/v1/tools/mcp__tracker__list_tasks", { operation: "read" });
        const client = await user.mcpClient(server.proxy);
        await client.callTool(listTasks);
        const { id } = await user.session();
        if (action) await control(user.owner, id, action);
        return { user, id, call: async () => textOf(await client.callTool(listTasks)) };
      }),
    );
    // The sweep runs as the server starts.
    await countersign.kill();
    await countersign.sql("UPDATE sessions SET updated_at = now() - interval '25 hours'");
    await countersign.start();
    await eventually(async () =>
      expect(await countersign.sql("SELECT FROM sessions WHERE admission_state = 'closed'")).toHaveLength(3),
    );

    expect(await Promise.all([idle.call(), idle.call()])).toEqual(["Created", "Created"]);
    const { items } = await idle.user.owner.get("/v1/sessions");
    expect(items.map(({ admission_state }) => admission_state).sort()).toEqual(["active", "closed"]);
    for (const { call } of [closed, paused]) expect(await call()).toMatch(/^Not run.*session has ended/);
  });
});
