// What the recorded database lacks is added to it in version 1's own form, and then migrated.
import { emptyDatabase, temporaryFolder } from "../server/support";
import { Api, atEnd, countersign, PASSWORD, WORKER_TOKEN } from "../support";
import { POSTGRES_URL } from "../support/launch";
import { loadReleasedData, released } from "./released";

const { email, sessionId, agentId, events: recordedEvents } = JSON.parse(released("answers.json"));
const quoted = (value) => `'${JSON.stringify(value).replaceAll("'", "''")}'`;

/** A copy of the session's first call, an allowed command, with these assignments. */
const addCall = (id, changes) => `
  CREATE TEMP TABLE copy AS SELECT * FROM calls WHERE tool_use_id = 'toolu_gate_s_0';
  UPDATE copy SET id = gen_random_uuid(), tool_use_id = '${id}', ${changes};
  INSERT INTO calls SELECT * FROM copy; DROP TABLE copy;`;
const ofTool = (tool) => `tool = '${tool}', effects = ${quoted({ version: 1, tool, parts: [] })}`;
const judged = (verdict, rule) => `verdict = '${verdict}', rule = '${rule}'`;
const CLASSIFIED = `${ofTool("mcp__crm__find")}, rules = replace(rules::text, '"mode":"default"', '"mode":"auto"')::json`;
const result = (content) => `result = ${quoted({ isError: false, content, link: null })}`;

const CALLS = [
  addCall("interrupted", judged("deny", "interrupted")),
  addCall("confined", `${ofTool("mcp__github__attach_repository")}, ${judged("deny", "outside_own_work")}`),
  addCall("question", `kind = 'question', ${ofTool("AskUserQuestion")}, ${judged("ask", "question")}`),
  addCall(
    "no-question",
    `kind = 'question', ${ofTool("AskUserQuestion")}, ${judged("deny", "invalid_input")}`,
  ),
  addCall("classified", `${CLASSIFIED}, ${judged("allow", "classifier")}`),
  addCall("unclassified", `${CLASSIFIED}, ${judged("deny", "classifier_unavailable")}`),
  addCall(
    "opened",
    `${ofTool("mcp__github__create_pull_request")}, ${result(JSON.stringify({ number: 7, url: "https://example.test/7" }))}`,
  ),
  addCall("late", result("late \u0000")),
];

function toolResult(state, is_error, content) {
  const tool_result = { tool_call_id: "late", is_error, text: content };
  return ["tool_result", { type: "tool_result", tool_use_id: "late", is_error, content, tool_result, state }];
}

function said(text) {
  const message = { content: [{ type: "text", text }] };
  return ["assistant", { type: "assistant", text, message, parent_tool_use_id: "toolu_gate_s_0" }];
}

const EVENTS = [
  toolResult(
    "unknown",
    true,
    "This call started, and its runner vanished before it reported. It may have run: check what it did, and do not retry it blindly.",
  ),
  toolResult("executed", false, "late \u0000"),
  ["status", { phase: "interrupting" }],
  ...Array.from({ length: 2100 }, (_, n) => said(`Reply ${n} \u0000 é`)),
];

const ADD_EVENTS = `
  INSERT INTO events SELECT id, last_event_number + place, workspace_id, 1, 1, type, NULL, data::json, length(data)
  FROM sessions, (VALUES ${EVENTS.map(([type, data], n) => `(${n + 1}, '${type}', ${quoted(data)})`)}) AS more (place, type, data)
  WHERE id = '${sessionId}';
  UPDATE sessions SET last_event_number = last_event_number + ${EVENTS.length} WHERE id = '${sessionId}';`;

const ADD_LEAVER = `
  UPDATE users SET disabled_at = now() WHERE role = 'admin';
  INSERT INTO api_keys (workspace_id, kind, name, agent_id, created_by, secret_hash, scopes)
  SELECT workspace_id, 'agent', 'Left behind', '${agentId}', id, sha256('csk_left'), '{sessions:read,sessions:approve}'
  FROM users WHERE role = 'admin';`;

let owner;
beforeAll(async () => {
  const store = { dataDir: temporaryFolder(), databaseUrl: POSTGRES_URL && (await emptyDatabase()) };
  await loadReleasedData(store, [...CALLS, ADD_EVENTS, ADD_LEAVER].join("\n"));
  const server = countersign(["serve", "--port", "0", "--no-worker", "--data", store.dataDir], {
    DATABASE_URL: store.databaseUrl,
  });
  atEnd(() => server.stop("SIGKILL"));
  owner = await Api.login(await server.listening(), email, PASSWORD);
});

test("every event reads exactly as version 1 stored it, across batches", async () => {
  const stream = await owner.events(sessionId);
  await stream.next(({ data }) => data.text?.startsWith("Reply 2099"));
  stream.close();
  expect(stream.items.slice(0, recordedEvents.length)).toEqual(recordedEvents);
  expect(stream.items.slice(-EVENTS.length).map(({ event, data }) => [event, data])).toEqual(EVENTS);
});

test("the verdicts that version 1 gave outside the policy replay as they were", async () => {
  const { workspace } = await owner.graphql("{ workspace { id } }");
  expect(await owner.post(`/v1/workspaces/${workspace.id}/replay`)).toMatchObject({
    total: 5 + CALLS.length,
    calls: [],
    changed: 0,
  });
});

test("an agent's old answers are found by the audit log's filter", async () => {
  const { items } = await owner.get(`/v1/audit?agent_id=${agentId}&action=answer&order=oldest_first`);
  expect(items.map(({ agent_id, decision, call }) => [agent_id, decision, call.reason])).toEqual([
    [null, "allow", null],
    [null, "deny", "Keep it."],
    [null, "allow", null],
  ]);
});

test("the agent key of someone who had left can no longer answer", async () => {
  const { items } = await owner.get("/v1/api-keys");
  expect(items.find(({ name }) => name === "Left behind").scopes).toEqual(["sessions:read"]);
});

test("a session still knows which pull requests it opened", async () => {
  await owner.post(`/v1/sessions/${sessionId}/messages`, { message: "Go on" });
  const { claimTurn } = await Api.bearer(owner.url, WORKER_TOKEN).graphql(
    "mutation { claimTurn(sandboxed: true) { leaseToken } }",
  );
  const comment = (number) =>
    Api.bearer(owner.url, claimTurn.leaseToken).post("/gate/calls", {
      call_id: `comment-${number}`,
      attempt: "one",
      tool: "mcp__github__comment_pull_request",
      input: { number, body: "Hello" },
    });
  expect(await comment(7)).toMatchObject({ run: true });
  expect(await comment(8)).toMatchObject({ state: "denied" });
});
