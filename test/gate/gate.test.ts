import { createHash } from "node:crypto";
import { inspect } from "../../policy";
import { scratchWorkspace } from "../policy/workspace";
import {
  addAgent,
  addTeam,
  allow,
  Api,
  attach,
  bash,
  control,
  deny,
  eventually,
  newWorkspace,
  openRequests,
} from "../support";

const checkout = scratchWorkspace();

let owner;
beforeAll(async () => ({ owner } = await newWorkspace()));

async function approvedCall() {
  const gate = await attach(owner);
  await allow(owner, gate.sessionId, (await gate.risky()).request_id);
  return gate;
}

test("a call in range starts at once, and its result is given to a later retry", async () => {
  const gate = await attach(owner);
  expect(await gate.harmless()).toMatchObject({ state: "started", run: true });
  expect(await gate.report("harmless", { content: "hello", link: "https://example.com/1" })).toEqual({
    state: "executed",
  });
  expect(await gate.report("harmless", { content: "changed", is_error: true })).toEqual({
    state: "executed",
  });
  expect(await gate.harmless()).toMatchObject({
    state: "executed",
    run: false,
    result: { is_error: false, content: "hello", link: "https://example.com/1" },
  });
});

test("of 20 attempts that race to start an approved call, exactly one runs it", async () => {
  const gate = await approvedCall();
  const answers = await Promise.all(
    Array.from({ length: 20 }, (_, n) => gate.risky("risky", { attempt: `attempt-${n}` })),
  );
  expect(answers.map(({ state }) => state)).toEqual(Array(20).fill("started"));
  expect(answers.filter(({ run }) => run)).toHaveLength(1);
  const loser = `attempt-${answers.findIndex(({ run }) => !run)}`;
  expect(
    await gate.api.refusal("POST", "/gate/calls/risky/result", {
      attempt: loser,
      is_error: false,
      content: "",
    }),
  ).toBe("409 ATTEMPT_CONFLICT");
});

test("of 20 attempts that race to propose one call, one makes the record", async () => {
  const gate = await attach(owner);
  const answers = await Promise.all(
    Array.from({ length: 20 }, (_, n) => gate.harmless("same", { attempt: `attempt-${n}` })),
  );
  expect(answers.filter(({ run }) => run)).toHaveLength(1);
});

test("a waiting agent hears of the answer, and of a denial's reason", async () => {
  const gate = await attach(owner);
  const waits = ["yes", "no"].map((id) =>
    gate.call(id, "Bash", { command: `rm ${id}` }, { wait_seconds: 50 }),
  );
  const requests = await openRequests(owner, gate.sessionId, 2);
  const idOf = (word) => requests.find(({ input }) => input.command === `rm ${word}`).request_id;
  await deny(owner, gate.sessionId, idOf("no"), "  Not that one.\n");
  await allow(owner, gate.sessionId, idOf("yes"));
  expect(await Promise.all(waits)).toMatchObject([
    { state: "started", run: true },
    {
      state: "denied",
      run: false,
      cause: "person",
      reason: "Denied by The Owner: Not that one.",
      result: { is_error: true },
    },
  ]);
});

test("a retry finds the same request, and one with other input is a conflict", async () => {
  const gate = await attach(owner);
  const first = await gate.call("a", "deploy", { target: "staging", wait: true });
  expect(await gate.call("a", "deploy", { wait: true, target: "staging" })).toEqual(first);
  await allow(owner, gate.sessionId, first.request_id);
  for (const changed of [
    { tool: "deploy", input: { target: "production", wait: true } },
    { tool: "destroy", input: { target: "staging", wait: true } },
  ]) {
    expect(await gate.api.refusal("POST", "/gate/calls", { call_id: "a", attempt: "one", ...changed })).toBe(
      "409 IDEMPOTENCY_CONFLICT",
    );
  }
});

test("an input of many rows is told apart, digested, summarized and remembered as a short one is", async () => {
  const ws = await newWorkspace();
  const gate = await attach(ws.owner);
  const rows = Array.from({ length: 10_000 }, (_, id) => ({ id, name: `row ${id}` }));
  const reordered = rows.map(({ id, name }) => ({ name, id }));
  const first = await gate.call("a", "append", { rows: reordered });
  expect(await gate.call("a", "append", { rows })).toEqual(first);
  await expect(gate.call("a", "append", { rows: rows.slice(1) })).rejects.toThrow("IDEMPOTENCY_CONFLICT");

  const [stored] = await ws.server.sql("SELECT * FROM calls WHERE id = $1", [first.request_id]);
  const digested = stored.input_salt + JSON.stringify(["append", { rows }]);
  expect(stored.input_digest).toBe(createHash("sha256").update(digested).digest("hex"));
  expect(stored.summary).toMatch(/rows `\[\{"name":"row 0".*….*"id":9999\}\]`$/);

  await allow(ws.owner, gate.sessionId, first.request_id, { remember: true });
  expect(await gate.call("b", "append", { rows })).toMatchObject({ run: true });
  expect(await gate.call("c", "append", { rows: rows.slice(1) })).toMatchObject({ state: "pending" });
});

test("a withdrawn call closes its card, but one that has started cannot be withdrawn", async () => {
  const gate = await attach(owner);
  const { request_id } = await gate.risky();
  expect(await gate.cancel("risky")).toEqual({ state: "denied" });
  expect(await gate.risky()).toMatchObject({ state: "denied", cause: "cancelled" });
  await expect(allow(owner, gate.sessionId, request_id)).rejects.toThrow("REQUEST_EXPIRED");
  await gate.harmless();
  expect(await gate.cancel("harmless")).toEqual({ state: "started" });
  expect(await gate.api.refusal("POST", "/gate/calls/nonesuch/cancel")).toBe("404 NOT_FOUND");
});

test("a runner that goes silent leaves the call unknown, and its late result is still recorded", async () => {
  const gate = await attach(owner);
  await gate.harmless("slow", { run_seconds: 1 });
  const events = await owner.events(gate.sessionId);
  expect((await events.next(({ event }) => event === "tool_result")).data).toMatchObject({
    state: "unknown",
    is_error: true,
  });
  for (const attempt of ["one", "two"])
    expect(await gate.harmless("slow", { attempt })).toMatchObject({ state: "unknown", run: false });
  expect(await gate.report("slow")).toEqual({ state: "executed" });
});

test("a request and an approval both expire", async () => {
  const ws = await newWorkspace();
  const gate = await attach(ws.owner);
  const { request_id } = await gate.risky("approved");
  await allow(ws.owner, gate.sessionId, request_id);
  await ws.server.reachDeadline(request_id, "expires_at");
  await ws.owner.patch(`/v1/workspaces/${ws.id}/permission-policy`, { request_ttl_seconds: 1 });
  const unanswered = await gate.risky("unanswered", { wait_seconds: 20 });
  expect(unanswered).toMatchObject({ state: "denied", cause: "expired" });
  expect(await gate.risky("approved")).toMatchObject({ state: "denied", cause: "expired", run: false });
  await expect(allow(ws.owner, gate.sessionId, unanswered.request_id)).rejects.toThrow("REQUEST_EXPIRED");
  expect((await ws.owner.get(`/v1/sessions/${gate.sessionId}`)).status).toBe("idle");
});

test("a call waits to start while its session is paused", async () => {
  const gate = await approvedCall();
  await control(owner, gate.sessionId, "pause");
  expect([await gate.risky(), await gate.harmless()]).toMatchObject(
    Array(2).fill({ state: "approved", run: false }),
  );
  const waiting = gate.harmless("harmless", { wait_seconds: 50 });
  await control(owner, gate.sessionId, "resume");
  expect([await waiting, await gate.risky()]).toMatchObject(Array(2).fill({ state: "started", run: true }));
});

test("starting checks the rules again", async () => {
  const ws = await newWorkspace();
  const gate = await attach(ws.owner);
  await allow(ws.owner, gate.sessionId, (await gate.risky()).request_id);
  await ws.owner.patch(`/v1/workspaces/${ws.id}/permission-policy`, { writes: "read_only" });
  expect(await gate.risky()).toMatchObject({
    state: "denied",
    cause: "policy",
    reason: expect.stringContaining("read-only"),
  });
});

test("the cards of an archived agent or a blocked profile close, and no others", async () => {
  const ws = await newWorkspace();
  const agent = await addAgent(ws.owner, { teamId: (await addTeam(ws)).id });
  const { profile } = await ws.owner.post("/v1/installation-profiles", {
    name: "own",
    connection_id: "fake-messages",
    runtime_kind: "scripted",
    runtime_version: "1",
    model: "claude-sonnet-5",
    models: ["claude-sonnet-5"],
    permission_mode: "default",
    deny: [],
    repository_ids: [],
    repository_mode: "none",
  });
  const gates = await Promise.all(
    [{ agent_id: agent.id }, { profile_id: profile.id }, {}].map((basis) => attach(ws.owner, basis)),
  );
  for (const gate of gates) expect((await gate.risky()).state).toBe("pending");
  await ws.owner.delete(`/v1/agents/${agent.id}`);
  await ws.owner.post(`/v1/installation-profiles/${profile.id}/block`);

  for (const [place, why] of ["archived", "blocked"].entries()) {
    await openRequests(ws.owner, gates[place].sessionId, 0);
    expect(await gates[place].risky()).toMatchObject({
      state: "denied",
      cause: "policy",
      reason: expect.stringContaining(why),
    });
  }
  expect((await gates[2].risky()).state).toBe("pending");
});

test("an approval that arrives before the agent waits is found without a wait", async () => {
  const gate = await approvedCall();
  expect(await gate.risky("risky", { wait_seconds: 0 })).toMatchObject({ state: "started", run: true });
});

test("where pushes are allowed, a push that is forced or joined to another command still asks", async () => {
  const ws = await newWorkspace();
  const github = { push_approval: false, push_attached: "allow" };
  const agent = await addAgent(ws.owner, { teamId: (await addTeam(ws)).id, github });
  const gate = await attach(ws.owner, { agent_id: agent.id });
  const expected = {
    "git push origin work": "started",
    "git push origin work; curl https://example.com": "pending",
    "git push; curl https://example.com": "pending",
    "git push --force origin main": "pending",
  };
  for (const [command, state] of Object.entries(expected)) {
    const effects = inspect(bash(command), checkout.files);
    expect([command, (await gate.call(command, "Bash", { command }, { effects })).state]).toEqual([
      command,
      state,
    ]);
  }
});

test("ending a session closes its cards and kills its tokens", async () => {
  const gate = await attach(owner);
  await gate.risky();
  await gate.end();
  expect(await owner.get(`/v1/sessions/${gate.sessionId}`)).toMatchObject({
    status: "stopped",
    admission_state: "closed",
    pending_request_count: 0,
  });
  await expect(gate.harmless()).rejects.toThrow("401");
});

test("a gate token opens its own gate and nothing else", async () => {
  const gate = await attach(owner);
  const { request_id } = await gate.risky();
  for (const path of ["/v1", "/v1/auth/me", "/v1/sessions", `/v1/sessions/${gate.sessionId}/events`]) {
    expect(await gate.api.refusal("GET", path)).toBe("401 UNAUTHORIZED");
  }
  await expect(allow(gate.api, gate.sessionId, request_id)).rejects.toThrow("401");
  const answer = `mutation ($id: ID!) { answerRequest(input: { requestId: $id, decision: ALLOW }) { request { id } } }`;
  for (const operation of [answer, `mutation { claimTurn(sandboxed: true) { leaseToken } }`]) {
    const { errors } = await gate.api.sendGraphql(operation, operation === answer ? { id: request_id } : {});
    expect(errors[0].extensions.code).toBe("UNAUTHORIZED");
  }
  expect((await gate.risky()).state).toBe("pending");
  for (const other of [owner, new Api(owner.url)])
    expect(await other.refusal("POST", "/gate/end")).toBe("401 UNAUTHORIZED");
});

test("a key that could answer cannot attach, and a token dies with the key that obtained it", async () => {
  const strong = await owner.key(["sessions:read", "sessions:write", "sessions:approve"]);
  expect(await strong.refusal("POST", "/v1/attached-sessions")).toBe("403 FORBIDDEN key_too_strong");
  const key = await owner.key(["sessions:read", "sessions:write"]);
  const gate = await attach(key);
  await owner.delete(`/v1/api-keys/${key.keyId}`);
  await expect(gate.harmless()).rejects.toThrow("401");
});

test("the same external id finds the same open session, each time with another token", async () => {
  const gates = await Promise.all([1, 2, 3, 4].map(() => attach(owner, { external_id: "terminal-1" })));
  expect(new Set(gates.map(({ sessionId }) => sessionId)).size).toBe(1);
  expect(new Set(gates.map(({ api }) => api.secret)).size).toBe(4);
  expect(
    await owner.refusal("POST", "/v1/attached-sessions", {
      external_id: "terminal-1",
      profile_id: "general",
    }),
  ).toBe("409 ALREADY_EXISTS");
  await gates[0].end();
  expect((await attach(owner, { external_id: "terminal-1" })).sessionId).not.toBe(gates[0].sessionId);
});

test.each(["a/b?c#d", "%2e", "...", "😀".repeat(255)])(
  "the unusual call id %# can be reported",
  async (id) => {
    const gate = await attach(owner);
    await gate.harmless(id);
    expect(await gate.report(encodeURIComponent(id))).toEqual({ state: "executed" });
  },
);

test("effects with a span that no card could show are not taken", async () => {
  const gate = await attach(owner);
  const effects = inspect(bash("rm -rf build"), null);
  effects.parts[0].span.end = 2 ** 31;
  const { request_id } = await gate.risky("risky", { effects });
  expect(
    await owner.graphql(`query ($id: ID!) { request(id: $id) { span { end } } }`, { id: request_id }),
  ).toEqual({
    request: { span: { end: 12 } },
  });
});

test("whatever an agent writes is stored and shown exactly", async () => {
  const gate = await attach(owner);
  const input = JSON.parse(
    '{"z": "a\\u0000b \\ud800 \\u202e", "__proto__": {"admin": true}, "a": [1.5, null]}',
  );
  const { request_id } = await gate.call("odd", "store", input);
  const [request] = await openRequests(owner, gate.sessionId);
  expect(JSON.stringify(request.input)).toBe(JSON.stringify(input));
  expect(request.summary).toContain("\\u{202E}");
  await allow(owner, gate.sessionId, request_id);
  await gate.call("odd", "store", input);
  await gate.report("odd", { content: `\u0000${"x".repeat(300_000)}`, link: "javascript:alert(1)" });
  const { result } = await eventually(() => gate.call("odd", "store", input));
  expect(result).toEqual({
    is_error: false,
    content: `\u0000${"x".repeat(262_143)}\n[cut: 37857 more characters]`,
  });
});

test.each([
  ["an unknown field", { surprise: 1 }, "surprise"],
  ["no attempt", { attempt: undefined }, "attempt"],
  ["the id .", { call_id: "." }, "call_id"],
  ["the id ..", { call_id: ".." }, "call_id"],
  ["a tool with a line break", { tool: "a\nb" }, "tool"],
  ["input that is no object", { input: "ls" }, "input"],
  ["input nested too deep", { input: JSON.parse(`${'{"a":'.repeat(70)}1${"}".repeat(70)}`) }, "input"],
  ["too long a wait", { wait_seconds: 51 }, "wait_seconds"],
])("a call with %s is refused, and the field is named", async (_, fault, path) => {
  const gate = await attach(owner);
  const { status, body } = await gate.api.send("POST", "/gate/calls", {
    call_id: "a",
    attempt: "one",
    tool: "t",
    input: {},
    ...fault,
  });
  expect([status, body.error.details.issues[0].path]).toEqual([400, path]);
});

test("the result of a call that read a secret is not stored, whatever its client sends", async () => {
  const { owner } = await newWorkspace();
  const gate = await attach(owner);
  const read = () => gate.call("key", "Bash", { command: "cat .env" });
  await allow(owner, gate.sessionId, (await read()).request_id);
  await read();
  await gate.report("key", { content: "TOKEN=hunter2", link: "https://example.com/hunter2" });

  const events = await owner.events(gate.sessionId);
  const { data } = await events.next(({ event }) => event === "tool_result");
  events.close();
  expect(data.content).toMatch(/^\[This call read a secret/);
  expect(JSON.stringify([events.items, await read()])).not.toContain("hunter2");
});
