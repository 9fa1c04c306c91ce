import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import fc from "fast-check";
import WebSocket from "ws";
import { openSession } from "../../client";
import { parseExact, stringifyExact } from "../../client/exact-json";
import { atEnd, attach, newWorkspace, openRequests, script, startScript, toolResults } from "../support";
import { preToolUse } from "./support/machine";
import { attachedUser } from "./support/user";

const ID = "9007199254740993";
const REFUSAL = /"row" has more digits than can be kept exactly\. Send it as a string/;
/** JSON text with the 64-bit id wherever the value has "ID". */
const withId = (value, id = ID) => JSON.stringify(value).replaceAll('"ID"', id);

/** Answers as an MCP server whose one tool returns the id. It is also run as a program of its own. */
function answer(message) {
  const { id, method } = JSON.parse(message);
  const schema = '{"type":"object","properties":{"row":{"type":"integer","maximum":9223372036854775807}}}';
  const result = {
    initialize:
      '{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"db","version":"1"}}',
    "tools/list": `{"tools":[{"name":"find","inputSchema":${schema},"outputSchema":${schema}}]}`,
    "tools/call": '{"content":[],"structuredContent":{"row":9007199254740993}}',
  }[method];
  return result && `{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${result}}`;
}

async function serveOverHttp(type) {
  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(405).end();
    const body = answer(await text(request));
    if (!body) return response.writeHead(202).end();
    response.writeHead(200, { "content-type": type });
    response.end(type === "application/json" ? body : `data: ${body}\r\n\r\n`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  atEnd(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

test("any whole number passes through a client digit for digit, and strings are left alone", () => {
  const long = fc.bigInt({ min: -(10n ** 40n), max: 10n ** 40n });
  const property = fc.property(long, fc.string(), (number, words) => {
    const json = `[${JSON.stringify(`${words}\\"${ID}`)},${number}]`;
    expect(stringifyExact(parseExact(json))).toBe(json);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("/v1 takes a number that it can keep, and refuses one that it would round", async () => {
  const { owner } = await newWorkspace();
  const { api, sessionId } = await attach(owner);
  const propose = (row) =>
    api.send(
      "POST",
      "/gate/calls",
      withId({ call_id: row, attempt: "1", tool: "f", input: { row: "ID" } }, row),
    );
  for (const row of [
    ID,
    `-${ID}`,
    "9007199254740992",
    "0.10000000000000000001",
    "1e400",
    "1E-400",
    "9".repeat(40),
  ])
    expect((await propose(row)).body.error.message).toMatch(REFUSAL);
  const kept = ["9007199254740991", "0.30000000000000004", "6.022e23", "1.50000000000000000000", "5E-324"];
  for (const row of kept) await propose(row);
  const requests = await openRequests(owner, sessionId, kept.length);
  expect(requests.map(({ input }) => input.row)).toEqual(kept.map(Number));
});

test("GraphQL refuses such a number in a variable, in the query and over a socket", async () => {
  const { api } = await attach((await newWorkspace()).owner);
  const propose = (input) =>
    `proposeCall(input: {callId: "1", attempt: "1", tool: "f", input: ${input}}) { run }`;
  const query = `mutation ($input: JSONObject!) { ${propose("$input")} }`;
  const { body } = await api.send("POST", "/graphql", withId({ query, variables: { input: { row: "ID" } } }));
  expect(body.errors[0].message).toMatch(REFUSAL);
  const { errors } = await api.sendGraphql(`mutation { ${propose(`{row: ${ID}}`)} }`);
  expect(errors[0].message).toContain("Send it as a string");
  const socket = new WebSocket(`${api.url.replace("http", "ws")}/graphql`, "graphql-transport-ws");
  await once(socket, "open");
  socket.send(
    withId({ type: "subscribe", id: "1", payload: { query, variables: { input: { row: "ID" } } } }),
  );
  expect((await once(socket, "close")).join()).toMatch(/^4400,.*Send it as a string/);
});

test("the hook refuses such an input, and records such a result exactly", async () => {
  const user = await attachedUser();
  const hook = (event) =>
    user.countersign(["hook"], withId({ session_id: "s", cwd: user.project, ...event }));
  expect(await hook(preToolUse("mcp__db__find", { row: "ID" }))).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(REFUSAL),
  });
  await hook(preToolUse("TaskList", {}, "list"));
  await hook({ hook_event_name: "PostToolUse", tool_use_id: "list", tool_response: { row: "ID" } });
  expect((await user.result("list")).content).toBe(`{"row":${ID}}`);
});

test("the library refuses a number that may have been rounded, and records a bigint", async () => {
  const user = await attachedUser();
  await user.owner.put("/v1/tools/find", { operation: "read" });
  const find = (await openSession(user)).wrap("find", () => ({ row: BigInt(ID) }));
  await expect(find({ row: Number(ID) })).rejects.toThrow(REFUSAL);
  await find({ row: ID }, { callId: "find" });
  expect((await user.result("find")).content).toBe(`{"row":${ID}}`);
});

test.each(["stdio", "application/json", "text/event-stream"])(
  "the proxy refuses such an input, and delivers such a result exactly, over %s",
  async (transport) => {
    const user = await attachedUser();
    await user.owner.put("/v1/tools/mcp__db__find", { operation: "read" });
    const program = `require("readline").createInterface(process.stdin).on("line", (line) => console.log((${answer})(line)))`;
    const server =
      transport === "stdio"
        ? ["--", process.execPath, "-e", program]
        : ["--url", await serveOverHttp(transport)];
    const client = user.rawMcpClient(["mcp", "--name", "db", ...server]);
    const find = (input) =>
      client.exchange(
        withId({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "find", arguments: input } }),
      );
    expect(JSON.parse(await find({ row: "ID" })).result.content[0].text).toMatch(REFUSAL);
    expect(await find({})).toContain(`{"row":${ID}}`);
    expect((await user.event("tool_result")).content).toContain(`{"row":${ID}}`);
  },
);

test("a hosted agent's call with such a number is not run, and its results are exact", async () => {
  const { owner } = await newWorkspace();
  await owner.put("/v1/mcp-servers/db", { url: await serveOverHttp("text/event-stream") });
  await owner.put("/v1/tools/mcp__db__find", { operation: "read" });
  const steps = [{ row: "ID" }, {}].map((input) => ({ tool: "mcp__db__find", input }));
  const id = await startScript(owner, [], { message: script(steps).replace('"ID"', ID) });
  expect(await toolResults(owner, id)).toMatchObject([{ content: `{"row":${ID}}` }]);
  const { data } = await (await owner.events(id)).next(({ event }) => event === "error");
  expect(data.message).toMatch(REFUSAL);
});
