import { randomBytes } from "node:crypto";
import { Client } from "pg";
import { digestOf } from "../../subgraphs/approvals/search/terms";
import { newToken, newWord, setPolicy } from "../data/support";
import {
  addAgent,
  addPerson,
  addTeam,
  allow,
  atEnd,
  attach,
  control,
  eventually,
  newWorkspace,
  onPostgres,
  startServer,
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

test("a word of millions of letters does not stop the index", async () => {
  // Each of these becomes six letters when it is normalised.
  await (await attach(owner)).call("long", "mcp__notes__add", { text: `${"㌖".repeat(1_300_000)} needle` });
  expect(await found(owner, { q: "needle" })).toEqual(["long"]);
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
    [{ agent_id: member.userId }, []],
    [{ user_id: agent.id }, []],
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

test("calls made at once, while others search, are each found at once", async () => {
  const gates = await Promise.all(Array.from({ length: 8 }, () => attach(owner)));
  await Promise.all(
    gates.map(async (gate, place) => {
      for (let turn = 0; turn < 10; turn++) {
        const id = `call${place}x${turn}`;
        await run(gate, id, `echo ${id}`);
        expect(await found(owner, { q: id })).toEqual([id]);
      }
    }),
  );
  const times = (await find(owner, { q: "echo", limit: 100 })).items.map(({ created_at }) => created_at);
  expect(times).toHaveLength(80);
  expect(times).toEqual(times.toSorted().reverse());
});

test("a masked secret and an erased session's words are no longer found", async () => {
  const [gate, token, word] = [await attach(owner), newToken(), newWord()];
  const propose = () => run(gate, "c", `deploy ${word} --token ${token}`);
  await allow(owner, gate.sessionId, (await propose()).request_id);
  await propose();
  expect(await found(owner, { q: word })).toEqual(["c"]);
  await gate.report("c");
  expect(await found(owner, { q: token })).toEqual([]);
  expect(await found(owner, { q: word })).toEqual(["c"]);

  await control(owner, gate.sessionId, "close");
  await owner.post(`/v1/sessions/${gate.sessionId}/erase`);
  expect(await found(owner, { q: word })).toEqual([]);
  expect(await found(owner, { q: "bash", verdict: "ask" })).toEqual(["c"]);
});

test("a share shows calls that are in the index already, until it is taken back", async () => {
  const [member, gate] = [await addPerson(ws), await attach(owner)];
  const share = (body) => owner.post(`/v1/sessions/${gate.sessionId}/share`, body);
  await run(gate, "c", "echo needle");
  expect(await found(member, { q: "needle" })).toEqual([]);
  await share({ scope: "people", user_ids: [member.userId] });
  expect(await found(member, { q: "needle" })).toEqual(["c"]);
  await share({ scope: "private" });
  expect(await found(member, { q: "needle" })).toEqual([]);
  expect(await found(owner, { q: "needle" })).toEqual(["c"]);
});

test("a share of a session with much text shows all of it at once, and its creator loses none", async () => {
  const [member, gate] = [await addPerson(ws), await attach(owner)];
  const ids = Array.from({ length: 12 }, (_, number) => `c${number}`);
  for (const id of ids) {
    await gate.call(id, "mcp__notes__add", { needle: randomBytes(150_000).toString("hex") });
    await find(owner, {});
  }
  for (const [share, api, expected] of [
    [{ scope: "people", user_ids: [member.userId, owner.userId] }, member, ids],
    [{ scope: "private" }, owner, ids],
    [{ scope: "workspace" }, member, ids],
    [{ scope: "private" }, member, []],
  ]) {
    await owner.post(`/v1/sessions/${gate.sessionId}/share`, share);
    expect(await found(api, { q: "needle" })).toEqual(expected.toReversed());
  }
});

test("what is found and counted follows teams, an agent's team and roles at once", async () => {
  const [creator, person] = [await addPerson(ws), await addPerson(ws)];
  const [home, other] = [await addTeam(ws, { members: [creator] }), await addTeam(ws, { members: [person] })];
  const agent = await addAgent(owner, { teamId: home.id, profileId: "attached" });
  await run(await attach(creator, { agent_id: agent.id }), "agents", "echo needle");
  const shared = await attach(creator);
  await run(shared, "teams", "echo needle");
  await creator.post(`/v1/sessions/${shared.sessionId}/share`, { scope: "team", team_ids: [home.id] });
  await owner.patch(`/v1/workspaces/${ws.id}/oversight`, { oversight: true });
  await run(await attach(creator), "overseen", "echo needle");

  const setRole = (role) => owner.patch(`/v1/members/${person.userId}`, { role });
  for (const [change, ids] of [
    [() => {}, []],
    [() => owner.post(`/v1/teams/${home.id}/members`, { user_id: person.userId }), ["teams", "agents"]],
    [() => owner.delete(`/v1/teams/${home.id}/members/${person.userId}`), []],
    [() => setRole("admin"), ["overseen", "agents"]],
    [() => setRole("member"), []],
    [() => owner.put(`/v1/agents/${agent.id}/managing-team`, { team_id: other.id }), ["agents"]],
  ]) {
    await change();
    const { calls } = await person.graphql('{ calls(q: "needle") { totalCount nodes { toolUseId } } }');
    expect(calls).toEqual({ totalCount: ids.length, nodes: ids.map((toolUseId) => ({ toolUseId })) });
  }
});

onPostgres("while one workspace cannot be indexed", () => {
  const LOCK = "SELECT pg_advisory_lock(hashtextextended('search ' || $1, 0))";

  test("its searches wait without taking the connections that the gate needs", async () => {
    const [gate, holder] = [await attach(owner), new Client(ws.server.databaseUrl)];
    await holder.connect();
    atEnd(() => holder.end());
    await holder.query(LOCK, [ws.id]);
    await run(gate, "c", "echo needle");
    const searches = Promise.all(Array.from({ length: 20 }, () => found(owner, { q: "needle" })));
    for (const id of ["a", "b", "d"]) expect(await gate.harmless(id)).toMatchObject({ run: true });
    await holder.query("SELECT pg_advisory_unlock_all()");
    expect(await searches).toEqual(Array(20).fill(["c"]));
  });

  test("the sweep goes on with the others", async () => {
    const server = await startServer();
    const workspaces = await Promise.all(Array.from({ length: 6 }, () => newWorkspace(server)));
    // Several, since the sweep takes them in no set order.
    const broken = workspaces.slice(0, 3).map(({ id }) => id);
    await server.sql(`ALTER TABLE search_terms ADD CHECK (workspace_id <> ALL('{${broken}}'))`);
    for (const workspace of workspaces) await (await attach(workspace.owner)).harmless();
    await eventually(async () => {
      const queued = await server.sql("SELECT DISTINCT workspace_id AS id FROM search_queue ORDER BY id");
      expect(queued.map(({ id }) => id)).toEqual(broken.toSorted());
    });
  });
});

onPostgres("with rows written for the test", () => {
  const timeOf = (number) => new Date(Date.UTC(2020, 0, 1) + Math.floor(number / 3) * 1000).toISOString();
  const numbers = (count) => Array.from({ length: count }, (_, number) => number);

  /** Copies of the session's first call, three to a second, whose words say what their number leaves over. */
  async function addCopies({ sessionId }, copies) {
    await ws.server.sql(
      `WITH copied AS (
         INSERT INTO calls SELECT copy.* FROM calls, unnest($2::int[], $3::timestamptz[]) AS wanted (n, at),
           json_populate_record(calls, json_build_object(
             'id', left(session_id::text, 24) || lpad(n::text, 12, '0'), 'tool_use_id', n::text, 'created_at', at,
             'input', json_build_object('command', concat('n', n, ' two', n % 2, ' many', n % 701)))) copy
         WHERE calls.session_id = $1 AND calls.tool_use_id = 'first' RETURNING workspace_id, id)
       INSERT INTO search_queue SELECT * FROM copied`,
      [sessionId, copies, copies.map(timeOf)],
    );
    await eventually(async () => {
      const behind = `SELECT FROM search_queue WHERE workspace_id = $1
        UNION ALL SELECT FROM search_groups WHERE workspace_id = $1 AND bit_count(waiting) > 0`;
      await find(owner, {});
      expect(await ws.server.sql(behind, [ws.id])).toEqual([]);
    });
  }

  async function finishedCall(command) {
    const gate = await attach(owner);
    await run(gate, "first", command);
    await gate.report("first");
    return gate;
  }

  async function everyPage(params) {
    const { items, next_cursor: cursor } = await find(owner, params);
    const ids = items.map(({ tool_use_id }) => Number(tool_use_id));
    return cursor ? [...ids, ...(await everyPage({ ...params, cursor }))] : ids;
  }

  test("thousands of calls are found in order, though some arrive after newer ones", async () => {
    const [gate, all] = [await finishedCall("echo"), numbers(8400)];
    const isLate = (n) => n > 8100 && n % 50 === 0;
    await addCopies(
      gate,
      all.filter((n) => !isLate(n)),
    );
    await addCopies(gate, all.filter(isLate));

    for (const [params, matches] of [
      [{ q: "many481", limit: 5 }, (n) => n % 701 === 481],
      [{ q: "bash command two1 many0" }, (n) => n % 701 === 0 && n % 2 === 1],
      [{ q: "two0 two1" }, () => false],
      [{ q: "n8200" }, (n) => n === 8200],
      [{ q: "n8201" }, (n) => n === 8201],
      [{ q: "two0", since: timeOf(8040), limit: 32 }, (n) => n % 2 === 0 && n >= 8040],
      [{ since: timeOf(63), until: timeOf(195), limit: 64 }, (n) => n >= 63 && n < 195],
      [{ until: timeOf(0) }, () => false],
    ])
      expect([params, await everyPage(params)]).toEqual([params, all.filter(matches).reverse()]);
    expect(await owner.graphql('{ calls(q: "two1") { totalCount } }')).toEqual({
      calls: { totalCount: 4200 },
    });
  });

  test("at the end of a call's retention its words leave the index, and other calls keep theirs", async () => {
    const gate = await finishedCall("echo needle lonely");
    await run(gate, "new", "echo needle");
    const countTerms = async () =>
      (
        await ws.server.sql("SELECT FROM search_terms WHERE workspace_id = $1 AND term = $2", [
          ws.id,
          digestOf(ws.id, "LONELY"),
        ])
      ).length;
    expect(await found(owner, { q: "needle" })).toEqual(["new", "first"]);
    expect(await countTerms()).toBe(1);

    await ws.server.sql(
      `WITH aged AS (UPDATE sessions SET texts_since = 'epoch' WHERE id = $1)
       UPDATE calls SET finished_at = 'epoch' WHERE session_id = $1 AND tool_use_id = 'first'`,
      [gate.sessionId],
    );
    await setPolicy(ws, { retention_days: 30 });
    await eventually(async () => expect(await found(owner, { q: "needle" })).toEqual(["new"]));
    expect(await countTerms()).toBe(0);
  });
});
