import { newToken, newWord, setPolicy } from "../data/support";
import {
  addAgent,
  addPerson,
  addTeam,
  allow,
  attach,
  control,
  eventually,
  newWorkspace,
  onPostgres,
} from "../support";
import { putRules } from "../team-rules/support";

let ws, owner;

beforeEach(async () => {
  ({ owner } = ws = await newWorkspace());
});

const find = (api, params) => api.get(`/v1/calls?${new URLSearchParams(params)}`);
const found = async (api, params) => (await find(api, params)).items.map(({ tool_use_id }) => tool_use_id);
const run = (gate, id, command) => gate.call(id, "Bash", { command });

test("a call is found by whole words of its tool, summary and input, in any order and letter case", async () => {
  const gate = await attach(owner);
  const { request_id } = await run(gate, "drop", "psql -c 'DROP TABLE old_orders'\nrm Straße.txt");
  await gate.call("task", "mcp__tasks__create_task", {
    notes: [{ by: "kim@b.test", row: 4711 }],
    nul: "a\0b",
  });
  for (const [q, ids] of [
    ["orders  drop", ["drop"]],
    ["OLD_ORDERS", ["drop"]],
    ["bash rm strasse", ["drop"]],
    ["create 4711 KIM@b.test", ["task"]],
    ["drop kim", []],
    ["order", []],
    ["'; & | ! :* %", []],
    ["", []],
  ])
    expect([q, await found(owner, { q })]).toEqual([q, ids]);
  expect(await found(owner, {})).toEqual(["task", "drop"]);
  expect((await find(owner, { q: "psql" })).items).toMatchObject([
    { request_id, session_id: gate.sessionId, tool: "Bash", verdict: "ask", state: "pending" },
  ]);
  expect(await owner.refusal("GET", `/v1/calls?q=${"a".repeat(1001)}`)).toBe("400 BAD_REQUEST");
  expect(await owner.refusal("GET", "/v1/calls?q=a&cursor=nonsense")).toBe("400 BAD_REQUEST");
});

test("a long input is found at once, by its last word too", async () => {
  const content = Array.from({ length: 60_000 }, (_, n) => `w${n}`).join("\n");
  await (await attach(owner)).call("long", "Write", { file_path: "words.txt", content });
  expect(await found(owner, { q: "w0 w59999 words" })).toEqual(["long"]);
});

test("filters narrow it, and pages go on where they ended", async () => {
  const member = await addPerson(ws);
  const agent = await addAgent(owner, { teamId: (await addTeam(ws)).id, profileId: "attached" });
  await putRules(
    ws,
    ["a", "b"].map((id) => ({ id, when: 'command.program == "nc"', then: "ask" })),
  );
  const [own, theirs] = [await attach(owner, { agent_id: agent.id }), await attach(member)];
  await member.post(`/v1/sessions/${theirs.sessionId}/share`, { scope: "workspace" });
  await run(own, "first", "echo x");
  await run(theirs, "second", "nc x");
  await run(own, "third", "rm x");
  const { created_at } = (await find(owner, { q: "nc" })).items[0];
  for (const [filter, ids] of [
    [{ user_id: member.userId }, ["second"]],
    [{ agent_id: agent.id.toUpperCase() }, ["third", "first"]],
    [{ agent_id: "nonsense" }, []],
    [{ rule: "team:b" }, ["second"]],
    [{ verdict: "ask", user_id: owner.userId }, ["third"]],
    [{ since: created_at }, ["third", "second"]],
    [{ until: created_at }, ["first"]],
  ])
    for (const words of [{}, { q: "x" }])
      expect([filter, await found(owner, { ...words, ...filter })]).toEqual([filter, ids]);

  const { next_cursor: cursor } = await find(owner, { q: "x", limit: 1 });
  expect(await found(owner, { q: "x", limit: 1, cursor })).toEqual(["second"]);
  expect(await found(owner, { q: "x", cursor })).toEqual(["second", "first"]);
  expect(await owner.graphql('{ calls(q: "x", first: 1) { totalCount } }')).toEqual({
    calls: { totalCount: 3 },
  });
});

test("each caller finds the calls of exactly the sessions that they list", async () => {
  const [creator, mate, named, outsider, admin] = await Promise.all(
    ["member", "member", "member", "member", "admin"].map((role) => addPerson(ws, role)),
  );
  const team = await addTeam(ws, { members: [creator, mate] });
  const agent = await addAgent(owner, { teamId: team.id, profileId: "attached" });
  const key = await owner.key(["sessions:write", "sessions:read"], { kind: "agent", agent_id: agent.id });
  const shares = [
    { scope: "private" },
    { scope: "people", user_ids: [named.userId] },
    { scope: "team", team_ids: [team.id] },
    { scope: "workspace" },
  ];
  for (const share of shares) {
    for (const session of [{}, { agent_id: agent.id }]) {
      const gate = await attach(creator, session);
      await creator.post(`/v1/sessions/${gate.sessionId}/share`, share);
      await run(gate, "c", "echo needle");
    }
  }
  await run(await attach(key, { agent_id: agent.id }), "c", "echo needle");
  await owner.patch(`/v1/workspaces/${ws.id}/oversight`, { oversight: true });
  await run(await attach(creator), "c", "echo needle");

  const counts = [];
  for (const api of [creator, mate, named, outsider, admin, key, (await newWorkspace()).owner]) {
    const { items } = await api.get(`/v1/sessions${api === key ? `?agent_id=${agent.id}` : ""}`);
    const calls = (await find(api, { q: "needle" })).items;
    expect(calls.map(({ session_id }) => session_id)).toEqual(items.map(({ id }) => id));
    counts.push(calls.length);
  }
  expect(counts).toEqual([10, 5, 3, 1, 4, 2, 0]);
});

test("a masked secret and an erased session's words are no longer found", async () => {
  const [gate, token, word] = [await attach(owner), newToken(), newWord()];
  const propose = () => run(gate, "c", `deploy ${word} --token ${token}`);
  await allow(owner, gate.sessionId, (await propose()).request_id);
  await propose();
  await gate.report("c");
  expect(await found(owner, { q: token })).toEqual([]);
  expect(await found(owner, { q: word })).toEqual(["c"]);

  await control(owner, gate.sessionId, "close");
  await owner.post(`/v1/sessions/${gate.sessionId}/erase`);
  expect(await found(owner, { q: word })).toEqual([]);
  expect(await found(owner, { q: "bash", verdict: "ask" })).toEqual(["c"]);
});

onPostgres("with rows written for the test", () => {
  test("a call behind thousands of newer ones is found, until its retention ends", async () => {
    const gate = await attach(owner);
    await run(gate, "old", "echo needle");
    await gate.report("old");
    await ws.server.sql(
      `INSERT INTO search_entries SELECT gen_random_uuid(), workspace_id, session_id, now(), '{}'
       FROM search_entries, generate_series(1, 5000) WHERE session_id = $1`,
      [gate.sessionId],
    );
    await run(gate, "new", "echo needle");
    expect(await found(owner, { q: "needle" })).toEqual(["new", "old"]);

    await ws.server.sql(
      `WITH aged AS (UPDATE sessions SET texts_since = 'epoch' WHERE id = $1)
       UPDATE calls SET finished_at = 'epoch' WHERE session_id = $1 AND tool_use_id = 'old'`,
      [gate.sessionId],
    );
    await setPolicy(ws, { retention_days: 30 });
    await eventually(async () => expect(await found(owner, { q: "needle" })).toEqual(["new"]));
  });
});
