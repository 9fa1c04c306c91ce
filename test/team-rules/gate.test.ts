import {
  addAgent,
  addPerson,
  addTeam,
  allow,
  attach,
  bash,
  control,
  deny,
  eventually,
  newWorkspace,
  onPostgres,
  openRequests,
  startScript,
  startServer,
  toolResults,
} from "../support";
import { fileOf, putRules, rulesPath } from "./support";

let ws, owner;
beforeEach(async () => ({ owner } = ws = await newWorkspace()));

let calls = 0;
const refund = (gate, amount = 1, id = `c${calls++}`) => gate.call(id, "refund", { amount });
const allowRefunds = { id: "refunds", tools: ["refund"], then: "allow" };
const limited = (limit, more = {}) => ({ id: "rate", tools: ["refund"], limit, then: "deny", ...more });
const deniedBy = (id) => ({ state: "denied", reason: expect.stringContaining(`\`${id}\``) });
const outcomes = async (gate, ...amounts) => {
  const states = [];
  for (const amount of amounts) states.push((await refund(gate, amount)).state);
  return states;
};

describe("saving", () => {
  test("owners and admins write, by revision and with a receipt, and members read", async () => {
    const [member, path, source] = [await addPerson(ws), rulesPath(ws), fileOf([allowRefunds])];
    expect(await member.get(path)).toEqual({ revision: 0, source: "", warnings: [] });
    expect(await member.refusal("PUT", path, { source, expected_revision: 0 })).toBe("403 FORBIDDEN role");
    const both = await Promise.all(
      [1, 2].map(() => owner.send("PUT", path, { source, expected_revision: 0 })),
    );
    expect(both.map(({ status }) => status).sort()).toEqual([200, 409]);
    const { body } = both.find(({ status }) => status === 200);
    expect(body).toMatchObject({
      revision: 1,
      source,
      warnings: [{ line: 3, message: expect.stringContaining("never been seen") }],
    });
    expect(await owner.get(`/v1/receipts/${body.receipt_id}`)).toMatchObject({ operation: "save_rules" });
    expect(await member.get(path)).toMatchObject({ revision: 1, source });
    expect((await member.get(`${path}/revisions`)).items).toMatchObject([
      { revision: 1, saved_by: { actor_user_id: owner.userId } },
    ]);
    expect(await (await newWorkspace()).owner.refusal("GET", path)).toBe("404 NOT_FOUND");
  });

  test("a fault, an unknown team or a failing test changes nothing", async () => {
    await addTeam(ws, { name: "Finance" });
    const issuesOf = async (source) => {
      const { status, body } = await owner.send("PUT", rulesPath(ws), { source, expected_revision: 0 });
      expect(status).toBe(400);
      return body.error.details.issues;
    };
    const nearest = { line: expect.any(Number), message: expect.stringContaining("Did you mean `Finance`?") };
    expect(await issuesOf(fileOf([{ id: "a", then: "ask", approvers: [{ team: "Finanse" }] }]))).toEqual([
      nearest,
    ]);
    expect(await issuesOf(fileOf([{ id: "a", then: "ask", when: '"Fnance" in person.teams' }]))).toEqual([
      nearest,
    ]);
    expect(await issuesOf("version: 1\nrulez: []")).toEqual([
      { line: 2, message: expect.stringContaining("`rules`") },
    ]);
    expect(await issuesOf("version: 1\ntests:\n  - { tool: x, expect: deny }")).toMatchObject([{ line: 3 }]);
    expect(await issuesOf("#".repeat(300_000))).toMatchObject([
      { message: expect.stringContaining("256 KiB") },
    ]);
    expect((await owner.get(rulesPath(ws))).revision).toBe(0);
  });

  test("a file near its limit is saved through GraphQL too, where no other body may be so large", async () => {
    const save = "mutation ($input: SaveRulesInput!) { saveRules(input: $input) { rules { revision } } }";
    const input = { source: `version: 1\n${"# a comment\n".repeat(21_000)}`, expectedRevision: 0 };
    expect(await owner.graphql(save, { input })).toEqual({ saveRules: { rules: { revision: 1 } } });
    const { errors } = await (await addPerson(ws)).sendGraphql(save, { input });
    expect(errors).toMatchObject([{ extensions: { code: "PAYLOAD_TOO_LARGE" } }]);
  });

  test("`rules:write` saves rules and does nothing else, and only for an admin", async () => {
    const [key, membersKey] = [
      await owner.key(["rules:write"]),
      await (await addPerson(ws)).key(["rules:write"]),
    ];
    expect(await putRules(ws, [allowRefunds], key)).toMatchObject({ revision: 1 });
    expect(await key.refusal("POST", "/v1/teams", { name: "x" })).toBe("403 FORBIDDEN scope");
    const body = { source: "version: 1", expected_revision: 1 };
    expect(await membersKey.refusal("PUT", rulesPath(ws), body)).toBe("403 FORBIDDEN role");
    expect(await (await owner.key(["sessions:write"])).refusal("PUT", rulesPath(ws), body)).toBe(
      "403 FORBIDDEN scope",
    );
  });

  test("a team that the rules name keeps its name and stays", async () => {
    const path = `/v1/teams/${(await addTeam(ws, { name: "Finance" })).id}`;
    await putRules(ws, [{ id: "big", then: "ask", approvers: [{ team: "FINANCE" }] }]);
    for (const [method, body] of [["PATCH", { name: "Money" }], ["DELETE"]]) {
      const { error } = (await owner.send(method, path, body)).body;
      expect(error).toMatchObject({ code: "TEAM_NAMED_BY_RULES", message: expect.stringContaining("big") });
    }
    await putRules(ws, []);
    await owner.delete(path);
  });
});

test("a new revision holds in a live session, and denies a call that waited, but not by a limit", async () => {
  const gate = await attach(owner);
  for (const id of ["a", "b"])
    await allow(owner, gate.sessionId, (await refund(gate, id === "a" ? 1 : 2, id)).request_id);
  await putRules(ws, [
    limited({ calls: 0, per: "1h" }),
    { id: "no", when: "input.amount == 2", then: "deny", reason: "Never two." },
  ]);
  expect(await refund(gate, 1, "a")).toMatchObject({ run: true });
  expect(await refund(gate, 2, "b")).toMatchObject({
    run: false,
    state: "denied",
    reason: expect.stringContaining("Never two."),
  });
  expect(await refund(gate)).toMatchObject(deniedBy("rate"));
});

test("a rule saved during a countdown stops it", async () => {
  await owner.put("/v1/tools/refund", { operation: "update" });
  await owner.patch(`/v1/workspaces/${ws.id}/permission-policy`, {
    writes: "auto_approve",
    countdown_seconds: 300,
  });
  const gate = await attach(owner);
  const { request_id } = await refund(gate, 1, "a");
  await putRules(ws, [{ id: "always", then: "ask" }]);
  await ws.server.reachDeadline(request_id, "auto_approve_at");
  await eventually(async () =>
    expect(await openRequests(owner, gate.sessionId)).toMatchObject([{ auto_approve_at: null }]),
  );
  expect(await refund(gate, 1, "a")).toMatchObject({ state: "pending" });
});

test("a condition sees the agent, the person and the tools that have started", async () => {
  const team = await addTeam(ws, { name: "Support", members: [owner] });
  const agent = await addAgent(owner, { teamId: team.id, profileId: "attached" });
  const when = `"read" in session.tools && "support" in person.teams && person.email == "${owner.email}" && !session.hosted`;
  await putRules(ws, [
    allowRefunds,
    { id: "after", agents: [agent.slug], tools: ["refund"], when, then: "deny" },
  ]);
  const [gate, plain] = [await attach(owner, { agent_id: agent.id }), await attach(owner)];
  for (const each of [gate, plain])
    await allow(owner, each.sessionId, (await each.call("r", "read", {})).request_id);
  expect(await refund(gate)).toMatchObject({ run: true });
  for (const each of [gate, plain]) await each.call("r", "read", {});
  expect(await refund(gate)).toMatchObject(deniedBy("after"));
  expect(await refund(plain)).toMatchObject({ run: true });
});

test("with no rule at all, a request says where each address came from", async () => {
  const [gate, other] = [await attach(owner), await attach(owner)];
  for (const [each, content] of [
    [gate, "write to Drop@b.test"],
    [other, "new@c.test"],
  ]) {
    await each.harmless();
    await each.report("harmless", { content });
  }
  await gate.call(
    "m",
    "send_email",
    { to: "kim@a.test, new@c.test, drop@B.test" },
    { user_request: "Answer Kim@a.test" },
  );
  expect(await openRequests(owner, gate.sessionId)).toMatchObject([
    {
      user_request: "Answer Kim@a.test",
      addresses: [
        {
          origin: "tool",
          hint: "drop@b.test is not in the request. It first appears in the result of `Bash`.",
        },
        { origin: "model", hint: "new@c.test is not in the request." },
        { origin: "request", hint: null, value: "kim@a.test" },
      ],
    },
  ]);
});

test("a hosted agent is bound too, and its request is its turn's message", async () => {
  const when = 'session.hosted && command.program == "echo" && addresses.all(a, a.origin == "request")';
  await putRules(ws, [{ id: "quiet", tools: ["Bash"], when, then: "deny", reason: "No echoes." }]);
  const id = await startScript(owner, [bash("echo a@b.test"), bash("true")]);
  expect(await toolResults(owner, id)).toMatchObject([
    { content: expect.stringContaining("No echoes.") },
    { is_error: false },
  ]);
});

test("a watched rule changes nothing, and is counted in sessions that the admin does not see", async () => {
  await putRules(ws, [allowRefunds, { id: "big", when: "input.amount > 5", then: "deny", watch: true }]);
  const [own, unseen] = [await attach(owner), await attach(await addPerson(ws))];
  expect(await refund(own, 9)).toMatchObject({
    run: true,
    reason: expect.stringContaining("`big` would have denied"),
  });
  await outcomes(unseen, 9, 1);
  expect((await owner.get(`${rulesPath(ws)}/counts`)).items).toMatchObject([
    { rule: "big", watched: 2, denied: 0 },
    { rule: "refunds", allowed: 3 },
  ]);
  expect(await owner.graphql('{ watchedCalls(rule: "big") { sessionId } }')).toEqual({
    watchedCalls: [{ sessionId: own.sessionId }],
  });
});

describe("a limit", () => {
  test("counts waiting calls and not denied ones, across revisions that keep its id", async () => {
    await putRules(ws, [limited({ calls: 2, per: "1h" })]);
    const gate = await attach(owner);
    const [first] = [await refund(gate), await refund(gate, 1, "again"), await refund(gate, 1, "again")];
    expect(await outcomes(gate, 1)).toEqual(["denied"]);
    await deny(owner, gate.sessionId, first.request_id);
    expect(await outcomes(gate, 1, 1)).toEqual(["pending", "denied"]);
    await putRules(ws, [limited({ calls: 3, per: "2h", by: "session" })]);
    expect(await outcomes(gate, 1, 1)).toEqual(["pending", "denied"]);
    await putRules(ws, [limited({ calls: 1, per: "2h" }, { id: "another" })]);
    expect(await outcomes(gate, 1, 1)).toEqual(["pending", "denied"]);
  });

  test("adds up a sum for each person, and counts a call that waits out a pause", async () => {
    await putRules(ws, [allowRefunds, limited({ sum: "input.amount", max: 1, per: "1d", by: "person" })]);
    const [one, two, other] = [
      await attach(owner),
      await attach(await owner.key(["sessions:write"])),
      await attach(await addPerson(ws)),
    ];
    await control(owner, one.sessionId, "pause");
    expect(await outcomes(one, 0.7)).toEqual(["approved"]);
    expect(await outcomes(two, 0.4, -5, 0.1, 0.2, 0.01)).toEqual([
      "denied",
      "denied",
      "started",
      "started",
      "denied",
    ]);
    expect(await outcomes(other, 1)).toEqual(["started"]);
  });

  test("slides", async () => {
    await putRules(ws, [allowRefunds, limited({ calls: 1, per: "2s" })]);
    const gate = await attach(owner);
    const before = Date.now();
    await refund(gate);
    await eventually(async () => expect(await refund(gate)).toMatchObject({ run: true }));
    expect(Date.now() - before).toBeGreaterThanOrEqual(2000);
  });

  onPostgres("on two replicas", () => {
    test("starts exactly 20 of 200 racing calls", async () => {
      await putRules(ws, [
        allowRefunds,
        limited({ calls: 20, per: "1h" }),
        limited({ calls: 99, per: "1h", by: "person" }, { id: "a" }),
      ]);
      const replica = await startServer({
        env: { DATABASE_URL: ws.server.databaseUrl },
        args: ["--no-worker"],
      });
      const gates = await Promise.all(
        Array.from({ length: 20 }, (_, n) => attach(n % 2 ? owner : owner.at(replica.url))),
      );
      const results = await Promise.all(Array.from({ length: 200 }, (_, n) => refund(gates[n % 20])));
      expect(results.filter(({ run }) => run)).toHaveLength(20);
      expect(results.filter(({ reason }) => reason.includes("`rate`"))).toHaveLength(180);
    });
  });
});
