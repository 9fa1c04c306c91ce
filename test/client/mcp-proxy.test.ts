import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { startHttpMcpServer } from "./support/http-mcp-server";
import { newMachine, preToolUse } from "./support/machine";
import { attachedUser } from "./support/user";

const textOf = (result) => result.content[0].text;
const said = (text) => ({ content: [{ type: "text", text }] });
const createTask = { name: "create_task", arguments: { title: "Renew" } };

test("a slow write keeps one card across retries and runs once; the same write again asks again", async () => {
  const user = await attachedUser();
  const client = await user.mcpClient(user.filesystemProxy(["--wait-seconds", "1"]));
  const path = join(user.project, "note.txt");
  const onprogress = jest.fn();
  const write = (args = { path, content: "hi" }) =>
    client.callTool({ name: "write_file", arguments: args }, { onprogress });

  expect(textOf(await write())).toMatch(/Waiting for approval.*Call again/s);
  expect(onprogress).toHaveBeenCalled();
  expect((await write({ content: "hi", path })).isError).toBe(true);
  const [card, ...others] = await user.cards();
  expect(others).toEqual([]);
  await user.allow(card);
  expect(existsSync(path)).toBe(false);
  expect(textOf(await write())).toContain("Successfully wrote");
  expect(readFileSync(path, "utf8")).toBe("hi");

  rmSync(path);
  await write();
  const second = await user.card();
  expect(second.id).not.toBe(card.id);
  await user.deny(second, "Once was enough");
  expect(await write()).toMatchObject({ isError: true, ...said(expect.stringContaining("Once was enough")) });
  expect(existsSync(path)).toBe(false);
});

test("a read-only workspace is shown only declared reads, and leaving ends the session", async () => {
  const user = await attachedUser();
  await user.owner.put("/v1/tools/mcp__files__list_directory", { operation: "read" });
  await user.owner.patch(`/v1/workspaces/${user.workspace.id}/permission-policy`, { writes: "read_only" });
  const client = await user.mcpClient();
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["list_directory"]);

  const path = join(user.project, "hidden");
  expect((await client.callTool({ name: "create_directory", arguments: { path } })).isError).toBe(true);
  expect(existsSync(path)).toBe(false);
  const listing = await client.callTool({ name: "list_directory", arguments: { path: user.project } });
  expect(listing.isError).toBeUndefined();
  await client.close();
  expect((await user.session()).admission_state).toBe("closed");
});

test("over HTTP it sends the bearer token, passes other requests through, and records the result", async () => {
  const user = await attachedUser();
  const server = await startHttpMcpServer(() => said("Created"));
  user.env.TRACKER_TOKEN = "tracker-token";
  const client = await user.mcpClient([...server.proxy, "--bearer-env", "TRACKER_TOKEN"]);
  expect((await client.readResource({ uri: "note:1" })).contents[0].text).toBe("a resource");

  const calls = [client.callTool(createTask), client.callTool(createTask)];
  const [first, second] = await user.hasCards(2);
  await user.allow(first);
  await user.deny(second);
  expect((await Promise.all(calls)).filter(({ isError }) => !isError)).toEqual([said("Created")]);
  expect(server.calls()).toHaveLength(1);
  expect(server.calls()[0].headers).toMatchObject({
    authorization: "Bearer tracker-token",
    "mcp-protocol-version": expect.any(String),
  });
  expect(await user.event("tool_result", ({ is_error }) => !is_error)).toMatchObject({ content: "Created" });
});

test("cancelling withdraws a waiting call, and the retry of a started one does not run it again", async () => {
  const user = await attachedUser();
  let cancel = new AbortController();
  const server = await startHttpMcpServer(() => new Promise(() => cancel.abort()));
  const client = await user.mcpClient(server.proxy);
  const call = () => client.callTool(createTask, { signal: cancel.signal }).catch(() => "cancelled");

  const waiting = call();
  await user.card();
  cancel.abort();
  expect(await waiting).toBe("cancelled");
  await user.hasCards(0);

  cancel = new AbortController();
  const started = call();
  await user.allow(await user.card());
  expect(await started).toBe("cancelled");
  expect(textOf(await client.callTool(createTask))).toContain("may have run");
  expect(server.calls()).toHaveLength(1);
});

test("a call for which the server wants more input goes on under its one approval, once", async () => {
  const user = await attachedUser();
  const server = await startHttpMcpServer(({ requestState }) =>
    requestState ? said("Created") : { resultType: "input_required", requestState: "round-2" },
  );
  const client = user.rawMcpClient([...server.proxy, "--wait-seconds", "0"]);
  await client.request("tools/call", createTask);
  await user.allow(await user.card());
  expect(await client.request("tools/call", createTask)).toMatchObject({ resultType: "input_required" });

  const nextRound = { ...createTask, requestState: "round-2" };
  expect(textOf(await client.request("tools/call", nextRound))).toBe("Created");
  expect(await user.event("tool_result")).toMatchObject({ content: "Created" });
  client.notify("tools/call", createTask);
  expect(textOf(await client.request("tools/call", nextRound))).toContain("Waiting for approval");
  expect(server.calls()).toHaveLength(2);
});

test("the hook's pass is good once, for its own input, and not where the proxy has other rules", async () => {
  const user = await attachedUser();
  const server = await startHttpMcpServer(() => said("Created"));
  const proxy = [...server.proxy, "--wait-seconds", "0"];
  const [client, stricter] = [
    user.rawMcpClient(proxy),
    user.rawMcpClient([...proxy, "--profile", "general"]),
  ];
  const asking = user.hook(preToolUse("mcp__tracker__create_task", createTask.arguments));
  await user.allow(await user.card());
  await asking;

  const passed = { ...createTask, _meta: { "claudecode/toolUseId": "toolu_1" } };
  const other = { ...passed, arguments: { title: "Other" } };
  expect(textOf(await client.request("tools/call", other))).toContain("Waiting");
  expect(textOf(await stricter.request("tools/call", passed))).toContain("Waiting");
  expect(textOf(await client.request("tools/call", passed))).toBe("Created");
  expect(textOf(await client.request("tools/call", passed))).toContain("Waiting");
});

test("a server that cannot start, or stops, ends the proxy with the cause", async () => {
  const user = await attachedUser();
  const missing = await user.countersign(["mcp", "--name", "x", "--", "no-such-program"]);
  expect(missing).toMatchObject({ code: 1, stderr: expect.stringContaining("no-such-program") });
  const { ended } = user.rawMcpClient(["mcp", "--name", "x", "--", process.execPath, "-e", "0"]);
  expect(await ended).toMatchObject({ code: 1, stderr: expect.stringContaining("has stopped") });
});

test("the server is started with the proxy's environment, less the key", async () => {
  const machine = newMachine({ COUNTERSIGN_URL: "127.0.0.1:1", COUNTERSIGN_KEY: "key-value", OWN: "kept" });
  const { stderr } = await machine.rawMcpClient(["mcp", "--name", "x", "--", "sh", "-c", "env >&2"]).ended;
  expect(stderr).toContain("OWN=kept");
  expect(stderr).not.toContain("key-value");
});

test.each([
  [["--name", "a__b", "--", "true"], "single underscores"],
  [["--name", "x"], "either a command"],
  [["--name", "x", "--url", "http://127.0.0.1:1", "--bearer-env", "UNSET"], "is not set"],
  [["--name", "x", "--", "true"], ".config/countersign/credentials.json"],
])("mcp %j names what is wrong", async (flags, cause) => {
  expect(await newMachine().countersign(["mcp", ...flags])).toEqual({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining(cause),
  });
});
