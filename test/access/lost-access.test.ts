import { Client } from "pg";
import {
  addAgent,
  addPerson,
  addTeam,
  allow,
  attach,
  bash,
  eventually,
  newWorkspace,
  onPostgres,
  openRequests,
  script,
  startScript,
  turnEnded,
} from "../support";

const ATTACHING = ["sessions:read", "sessions:write"];

let ws, team, agent;
beforeAll(async () => {
  ws = await newWorkspace();
  team = await addTeam(ws);
  agent = await addAgent(ws.owner, { teamId: team.id, profileId: "attached" });
});

const disable = ({ userId }) => ws.owner.post(`/v1/members/${userId}/disable`);
const share = (api, sessionId, scope) => api.post(`/v1/sessions/${sessionId}/share`, { scope });
const agentKey = (maker, scopes) => maker.key(scopes, { kind: "agent", agent_id: agent.id });
const answering = (api, { sessionId, request_id }) =>
  api.refusal("POST", `/v1/sessions/${sessionId}/answers`, {
    request_id,
    kind: "permission",
    action: "allow",
  });

/** A request that the whole workspace sees. */
async function sharedRequest(creator = ws.owner, through = creator) {
  const gate = await attach(through, { agent_id: agent.id });
  await share(creator, gate.sessionId, "workspace");
  return { ...gate, ...(await gate.risky()) };
}

test("the agent keys that a disabled person made stop answering, for good, and go on running the agent", async () => {
  const leaver = await addPerson(ws, "admin");
  const [approver, mixed, runner] = await Promise.all(
    [["sessions:approve"], ["sessions:read", "sessions:approve"], ATTACHING].map((scopes) =>
      agentKey(leaver, scopes),
    ),
  );
  expect(await answering(mixed, await sharedRequest())).toBe("202");

  await disable(leaver);
  await ws.owner.post(`/v1/members/${leaver.userId}/enable`);
  const request = await sharedRequest();
  expect(await answering(approver, request)).toBe("401 UNAUTHORIZED");
  expect(await answering(mixed, request)).toBe("403 FORBIDDEN scope");
  expect((await (await attach(runner)).harmless()).run).toBe(true);
});

test.each([
  ["key is revoked", (person, key) => person.delete(`/v1/api-keys/${key.keyId}`)],
  ["person is disabled", disable],
])("when its %s, a request cannot be approved and leaves the inbox", async (_, remove) => {
  const person = await addPerson(ws);
  const key = await person.key(ATTACHING);
  const [request, anothers] = await Promise.all([sharedRequest(person, key), sharedRequest()]);
  await remove(person, key);
  expect(await answering(ws.owner, request)).toBe("409 REQUEST_EXPIRED");
  await openRequests(ws.owner, request.sessionId, 0);
  expect(await answering(ws.owner, anothers)).toBe("202");
});

test("a disabled person's hosted turns stop, and another's turn in the same session runs", async () => {
  const leaver = await addPerson(ws, "admin");
  const id = await startScript(leaver, [bash("rm README.md"), bash("echo went on")]);
  await share(leaver, id, "workspace");
  const [{ request_id }] = await openRequests(ws.owner, id);
  for (const sender of [leaver, ws.owner])
    await sender.post(`/v1/sessions/${id}/messages`, { message: script([]) });

  await disable(leaver);
  await expect(allow(ws.owner, id, request_id)).rejects.toThrow(/409.*REQUEST_(EXPIRED|STALE)/);
  const turns = await Promise.all([1, 2, 3].map((turn) => turnEnded(ws.owner, id, turn)));
  expect(turns.map(({ status }) => status)).toEqual(["interrupted", "cancelled", "completed"]);
});

onPostgres("a write that was let in just before its caller lost access", () => {
  /** Holds the workspace's lock until the removal, and then the write, have passed their directives and wait for it. */
  async function queueBehind(remove, write) {
    const holder = new Client(ws.server.databaseUrl);
    await holder.connect();
    const waiting = (count) =>
      eventually(async () => {
        const blocked = "SELECT FROM pg_stat_activity WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))";
        await holder.query("SELECT pg_stat_clear_snapshot()");
        expect((await holder.query(blocked)).rowCount).toBeGreaterThanOrEqual(count);
      });
    const sent = [];
    try {
      await holder.query("SELECT pg_advisory_lock(hashtextextended($1, 0))", [ws.id]);
      for (const send of [remove, write]) await waiting(sent.push(send()));
    } finally {
      await holder.end();
    }
    return (await Promise.all(sent))[1];
  }

  const demote = ({ userId }) => ws.owner.patch(`/v1/members/${userId}`, { role: "member" });

  test.each([
    ["disabled", disable, "401 UNAUTHORIZED"],
    ["demoted", demote, "403 FORBIDDEN role"],
    ["logged out", (admin) => admin.post("/v1/auth/logout"), "401 UNAUTHORIZED"],
    ["shut out of the session", (_, { sessionId }) => share(ws.owner, sessionId, "private"), "404 NOT_FOUND"],
  ])("does not approve for an admin who was %s", async (_, remove, refusal) => {
    const [admin, request] = await Promise.all([addPerson(ws, "admin"), sharedRequest()]);
    expect(
      await queueBehind(
        () => remove(admin, request),
        () => answering(admin, request),
      ),
    ).toBe(refusal);
    expect(await request.risky()).toMatchObject({ state: "pending", run: false });
  });

  test("does not approve by the agent key of someone who was disabled", async () => {
    const [leaver, request] = await Promise.all([addPerson(ws, "admin"), sharedRequest()]);
    const key = await agentKey(leaver, ["sessions:read", "sessions:approve"]);
    expect(
      await queueBehind(
        () => disable(leaver),
        () => answering(key, request),
      ),
    ).toBe("403 FORBIDDEN scope");
  });

  test.each([
    ["halt an agent", () => ["POST", `/v1/agents/${agent.id}/halt`, {}]],
    [
      "make a key, whose resolver checks for itself",
      () => ["POST", "/v1/api-keys", { kind: "agent", agent_id: agent.id, scopes: ATTACHING }],
    ],
  ])("does not %s for a lead who left the team", async (_, request) => {
    const lead = await addPerson(ws);
    const path = `/v1/teams/${team.id}/members`;
    await ws.owner.post(path, { user_id: lead.userId });
    await ws.owner.patch(`${path}/${lead.userId}`, { role: "lead" });
    expect(
      await queueBehind(
        () => ws.owner.delete(`${path}/${lead.userId}`),
        () => lead.refusal(...request()),
      ),
    ).toBe("403 FORBIDDEN role");
  });

  test("does not approve in the terminal of a key that was revoked, though its session goes on", async () => {
    const keys = await Promise.all([ws.owner.key(ATTACHING), ws.owner.key(ATTACHING)]);
    const session = { profile_id: "attached-confined", external_id: "two keys" };
    const [revoked, kept] = [await attach(keys[0], session), await attach(keys[1], session)];
    expect(await kept.risky("late", { asks_in_terminal: true })).toMatchObject({ ask_in_terminal: true });
    expect(
      await queueBehind(
        () => ws.owner.delete(`/v1/api-keys/${keys[0].keyId}`),
        () => revoked.api.refusal("POST", "/gate/calls/late/answer", { decision: "allow" }),
      ),
    ).toBe("401 UNAUTHORIZED");
    expect(await kept.risky("late")).toMatchObject({ state: "pending", run: false });
  });

  test("does not start a call for a key that was revoked", async () => {
    const key = await ws.owner.key(ATTACHING);
    const gate = await attach(key);
    const call = { call_id: "late", attempt: "one", tool: "Bash", input: { command: "echo hello" } };
    expect(
      await queueBehind(
        () => ws.owner.delete(`/v1/api-keys/${key.keyId}`),
        () => gate.api.refusal("POST", "/gate/calls", call),
      ),
    ).toBe("401 UNAUTHORIZED");
  });
});

test("a reference that was followed early in a request is checked again after a change in it", async () => {
  const doomed = await addAgent(ws.owner, { teamId: team.id, profileId: "attached" });
  const { request_id } = await (await attach(ws.owner, { agent_id: doomed.id })).risky();
  const { before, after } = await ws.owner.graphql(
    `mutation ($answer: AnswerRequestInput!, $agentId: ID!) {
      before: answerRequest(input: $answer) { request { session { agent { id } } } }
      archiveAgent(input: { agentId: $agentId }) { receiptId }
      after: answerRequest(input: $answer) { request { session { agent { id } } } }
    }`,
    { answer: { requestId: request_id, decision: "DENY", idempotencyKey: "once" }, agentId: doomed.id },
  );
  expect(before.request.session.agent).toEqual({ id: doomed.id });
  expect(after.request.session.agent).toBeNull();
});
