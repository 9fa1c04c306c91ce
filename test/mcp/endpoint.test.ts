import { startTaskTracker } from "../../examples/task-tracker";
import { setOutsiders } from "../access/support";
import { startHttpMcpServer } from "../client/support/http-mcp-server";
import { addPerson, atEnd, eventually, releaseAgent } from "../support";
import { ATTACHING, createTask, listTasks, said, textOf, TOKEN, withTracker } from "./support";

const AT_ONCE = { path: "/mcp/tracker?wait_seconds=0" };
const list = { method: "tools/list" };

test.each(["legacy", { pin: "2026-07-28" }])(
  "the official client (%j) has a write run once, when approved",
  async (mode) => {
    const tracker = await startTaskTracker({ token: TOKEN });
    atEnd(tracker.close);
    const user = await withTracker(tracker);
    const { secret: key } = await user.keyOf(
      await user.newAgent({ forbidden: ["mcp__tracker__complete_task"] }),
    );
    const client = await user.connect({ key, mode });
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["list_tasks", "create_task"]);
    expect((await client.callTool({ name: "complete_task", arguments: { id: 1 } })).isError).toBe(true);

    const onprogress = jest.fn();
    const call = client.callTool(createTask, { onprogress });
    const card = await user.card();
    await eventually(() => expect(onprogress.mock.calls[0][0].message).toContain(card.id));
    expect(tracker.tasks).toEqual([]);
    await user.allow(card);
    expect(textOf(await call)).toContain('"title":"Renew"');
    expect((await user.event("tool_result", ({ is_error }) => !is_error)).content).toContain("Renew");

    const again = client.callTool(createTask);
    await user.deny(await user.card(), "Once was enough");
    expect(textOf(await again)).toContain("Once was enough");
    expect(tracker.tasks).toHaveLength(1);
  },
);

test("the key never goes upstream, and the credential never comes back", async () => {
  const upstream = await startHttpMcpServer(() => said(`Your token is ${TOKEN}`));
  const user = await withTracker(upstream);
  const headers = {
    cookie: `key=${user.agentKey}`,
    "x-api-key": user.agentKey,
    "mcp-param-key": user.agentKey,
  };
  expect(textOf(await user.call(listTasks, { headers }))).toBe("Your token is [credential]");
  expect(await user.event("tool_result")).toMatchObject({ content: "Your token is [credential]" });
  expect(upstream.calls()[0].headers.authorization).toBe(`Bearer ${TOKEN}`);

  await user.owner.put("/v1/mcp-servers/open", { url: upstream.url });
  await user.post(list, { path: "/mcp/open", key: user.key });
  expect(upstream.received[1].headers.authorization).toBeUndefined();
  expect(JSON.stringify(upstream.received)).not.toContain("csk_");
});

test("the credential is used only for an agent that binds it, by a key that may run that agent", async () => {
  const upstream = await startHttpMcpServer(() => said("Done"));
  const user = await withTracker(upstream);
  const refusal = async (options) => (await user.post(list, options)).error?.message;
  const keyFor = async (capabilities) => (await user.keyOf(await user.newAgent(capabilities))).secret;
  const path = `/mcp/tracker?agent=${user.agent.slug}`;
  const outsider = await (await addPerson(user.workspace)).key(ATTACHING);
  await setOutsiders(user.workspace, { agent_outsider_access: "view" });
  const unbound = await keyFor({ credential_refs: [] });

  expect(await refusal({ key: user.key })).toContain("only for an agent that binds it");
  expect(await refusal({ key: unbound })).toContain("card does not name it");
  expect(await refusal({ key: await keyFor({ mcp: [] }) })).toContain("does not list this MCP server");
  for (const key of [unbound, outsider.secret])
    expect(await refusal({ key, path })).toMatch(/may run it|No such agent/);
  const strong = await user.owner.key([...ATTACHING, "workspace:manage"]);
  expect(await refusal({ key: strong.secret, path })).toContain("could read this key");
  expect(await refusal({ path: "/mcp/other" })).toContain("No MCP server is registered");
  expect(await refusal({ path: "/mcp/tracker?profile=general" })).toContain("only agent and wait_seconds");
  expect(await refusal({ headers: { origin: "https://example.com" } })).toContain("CORS_ORIGINS");
  expect((await user.post(list, { key: "csk_wrong" })).status).toBe(401);
  expect(upstream.received).toEqual([]);

  expect(await refusal({ key: user.key, path })).toBeUndefined();
  const waiting = user.call(createTask);
  const card = await user.card();
  await user.unbind();
  await user.allow(card);
  expect(textOf(await waiting)).toMatch(/^Not run.*not bound/);
  expect(await refusal()).toContain("not bound");
  expect(upstream.calls()).toEqual([]);
});

test("nothing passes that a lenient server could take for another call", async () => {
  const upstream = await startHttpMcpServer(() => said("Done"));
  const user = await withTracker(upstream);
  const read = { method: "tools/call", params: listTasks };
  for (const [body, code, headers] of [
    [{ method: "Tools/Call", params: createTask }, -32601],
    [{ method: "ping", Method: "tools/call", params: createTask }, -32600],
    [{ id: undefined, method: "tools/call", params: createTask }, -32600],
    [{ method: "tools/call", params: { ...listTasks, Name: "create_task" } }, -32602],
    [JSON.stringify([{ jsonrpc: "2.0", id: 1, ...read }]), -32600],
    ["{", -32700],
    [read, -32020, { "mcp-name": "create_task" }],
    [list, -32020, { "mcp-method": "tools/call" }],
    [`"${"x".repeat(5 * 2 ** 20)}"`, "PAYLOAD_TOO_LARGE"],
  ])
    expect((await user.post(body, { headers })).error.code).toBe(code);
  expect(upstream.received).toEqual([]);
});

test("a failing server's cause is named, and what is not MCP is not passed on", async () => {
  let answer;
  const user = await withTracker(await startHttpMcpServer(null, (_, response) => answer(response)));
  const challenge = { "www-authenticate": 'Bearer resource_metadata="http://127.0.0.1/metadata"' };
  answer = (response) => response.writeHead(401, challenge).end();
  await expect(user.connect()).rejects.toThrow("demands OAuth");

  for (const [status, type] of [
    [200, "application/json"],
    [200, "text/html"],
    [400, "text/plain"],
    [500, "text/plain"],
  ]) {
    for (const body of ["inner page", '{"inner page": "inner page"}']) {
      answer = (response) => response.writeHead(status, { "content-type": type }).end(body);
      expect((await user.post(list)).error.message).toMatch(/^The MCP server (?!.*inner)/s);
    }
  }
  answer = (response) =>
    response
      .writeHead(200, { "content-type": "text/event-stream" })
      .end(`id: 1\ndata:\n\ndata: ${"x".repeat(65 * 2 ** 20)}`);
  expect(textOf(await user.call(listTasks))).toMatch(/limit of 64 MiB.*may have run/);
});

test("a connection outlasts the server's session, is its key's alone, and ends with DELETE", async () => {
  const upstream = await startHttpMcpServer(() => said("Created"));
  const user = await withTracker(upstream);
  const client = await user.connect();
  const call = client.callTool(createTask);
  const card = await user.card();
  upstream.sessions.clear();
  await user.allow(card);
  expect(textOf(await call)).toBe("Created");
  await client.listTools();
  expect([upstream.calls().length, upstream.sessions.size]).toEqual([1, 1]);

  const headers = { "mcp-session-id": client.transport.sessionId };
  expect((await user.post(list, { headers, key: (await user.keyOf(user.agent)).secret })).status).toBe(404);
  await client.transport.terminateSession();
  expect([(await user.post(list, { headers })).status, upstream.sessions.size]).toEqual([404, 0]);
});

test("the server's announcements reach the client until it loses access", async () => {
  const upstream = await startHttpMcpServer(null);
  const user = await withTracker(upstream);
  const heard = jest.fn();
  (await user.connect()).setNotificationHandler("notifications/tools/list_changed", heard);
  await eventually(() => expect(upstream.streams.size).toBe(1));
  upstream.announce("notifications/tools/list_changed");
  await eventually(() => expect(heard).toHaveBeenCalled());
  await user.unbind();
  await eventually(() => expect(upstream.streams.size).toBe(0));
});

test("cancelling withdraws a waiting call, and ending the session refuses the connection", async () => {
  const upstream = await startHttpMcpServer(() => said("Created"));
  const user = await withTracker(upstream);
  const client = await user.connect();
  for (let round = 0; round < 2; round++) {
    const cancel = new AbortController();
    const call = client.callTool(createTask, { signal: cancel.signal, onprogress: () => cancel.abort() });
    await expect(call).rejects.toThrow();
    await eventually(async () =>
      expect((await user.answered()).map(([state]) => state)).toEqual(Array(round + 1).fill("denied")),
    );
  }
  await user.closeSession();
  await expect(client.callTool(listTasks)).rejects.toThrow("The session was closed");
  expect(textOf(await (await user.connect()).callTool(listTasks))).toBe("Created");
});

test("a call's next round runs under its one approval, once, and a new release has a new session", async () => {
  const upstream = await startHttpMcpServer(({ requestState }) =>
    requestState ? said("Created") : { resultType: "input_required", requestState: "round-2" },
  );
  const user = await withTracker(upstream);
  await user.call(createTask, AT_ONCE);
  await user.allow(await user.card());
  expect(await user.call(createTask)).toMatchObject({ resultType: "input_required" });
  const nextRound = { ...createTask, requestState: "round-2" };
  expect(textOf(await user.call(nextRound))).toBe("Created");
  expect(textOf(await user.call(nextRound, AT_ONCE))).toContain("Waiting for approval");
  expect(upstream.calls()).toHaveLength(2);

  await releaseAgent(user.owner, user.agent.id, "general");
  await user.post(list);
  expect((await user.owner.get("/v1/sessions")).items).toHaveLength(2);
});
