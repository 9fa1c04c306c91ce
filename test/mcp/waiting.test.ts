import { join } from "node:path";
import { startHttpMcpServer } from "../client/support/http-mcp-server";
import { eventually, onPostgres, startServer } from "../support";
import { createTask, said, textOf, withTracker } from "./support";

let server;
beforeAll(async () => (server = await startServer()));

async function setUp(onCall = () => said("Created")) {
  const upstream = await startHttpMcpServer(onCall);
  return { upstream, user: await withTracker(upstream, server) };
}

/** Resolves once the call waits. */
async function startCall(client) {
  let call;
  await new Promise((onprogress) => (call = client.callTool(createTask, { onprogress })));
  return { call };
}

test("a client whose connection dropped calls again, and finds the same request", async () => {
  const { upstream, user } = await setUp();
  const drop = new AbortController();
  const response = await fetch(`${server.url}/mcp/tracker`, {
    method: "POST",
    signal: drop.signal,
    headers: { authorization: `Bearer ${user.agentKey}` },
    body: JSON.stringify({
      jsonrpc: "2.0",
      id: 1,
      method: "tools/call",
      params: { ...createTask, _meta: { progressToken: 1 } },
    }),
  });
  expect(response.headers.get("content-type")).toBe("text/event-stream");
  drop.abort();
  await user.allow(await user.card());
  expect(await user.answered()).toMatchObject([["approved", expect.anything()]]);
  expect(textOf(await user.call(createTask))).toBe("Created");
  expect(upstream.calls()).toHaveLength(1);
});

test("one that dropped while the call ran is given its result, and it does not run again", async () => {
  const drop = new AbortController();
  let finish;
  const { upstream, user } = await setUp(() => new Promise((resolve) => ((finish = resolve), drop.abort())));
  const lost = user.call(createTask, { signal: drop.signal }).catch(() => "dropped");
  await user.allow(await user.card());
  expect(await lost).toBe("dropped");
  expect(textOf(await user.call(createTask))).toContain("may have run");
  finish(said("Created"));
  await user.event("tool_result");
  expect(textOf(await user.call(createTask))).toMatch(/already ran.*Created/s);
  expect(upstream.calls()).toHaveLength(1);
});

test("a server that is stopping says to call again, and the same connection does so after the restart", async () => {
  const { upstream, user } = await setUp();
  const client = await user.connect();
  const { call } = await startCall(client);
  await server.stop();
  expect(textOf(await call)).toMatch(/stopping.*call again/);
  await server.start();
  await user.allow(await user.card());
  expect(textOf(await client.callTool(createTask))).toBe("Created");
  expect(upstream.calls()).toHaveLength(1);
});

onPostgres("with two replicas", () => {
  test("when one is killed, the official client resumes its call on the other, with no second request", async () => {
    const { upstream, user } = await setUp();
    const env = {
      DATABASE_URL: server.databaseUrl,
      COUNTERSIGN_SECRETS_DIR: join(server.dataDir, "secrets"),
    };
    const doomed = await startServer({ env });
    let replica = doomed;
    const balanced = (url, init) => fetch(String(url).replace(server.url, replica.url), init);
    const { call } = await startCall(await user.connect({ fetch: balanced }));
    const rows = await server.sql(
      "SELECT encode(sealed_request, 'escape') AS text FROM mcp_open_calls WHERE state = 'open'",
    );
    expect(rows).toEqual([{ text: expect.not.stringContaining("Renew") }]);

    replica = server;
    await doomed.kill();
    await user.allow(await user.card());
    expect(textOf(await call)).toBe("Created");
    await eventually(async () =>
      expect(await user.answered()).toMatchObject([["executed", expect.anything()]]),
    );
    expect(upstream.calls()).toHaveLength(1);
  });
});
