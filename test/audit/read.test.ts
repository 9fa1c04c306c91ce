import { addPerson, addTeam, allow, attach, draftAgent, newWorkspace } from "../support";

let ws, admin, member, other;
beforeAll(async () => {
  [ws, other] = await Promise.all([newWorkspace(), newWorkspace()]);
  admin = await addPerson(ws, "admin");
  member = await addPerson(ws);
});

const entries = async (query, reader = admin) => (await reader.get(`/v1/audit?${query}`)).items;
const actions = async (query) => (await entries(query)).map(({ action }) => action);

test("a change is in the log as soon as it has returned, with who, when and what", async () => {
  const { team, receipt_id } = await admin.post("/v1/teams", { name: "Audited" });
  const [newest, before] = await entries("limit=2");
  expect(newest).toMatchObject({
    id: String(Number(before.id) + 1),
    action: "create_team",
    actor: { principal: { kind: "user", id: admin.userId }, display_name: admin.email.split("@")[0] },
    detail: { name: "Audited", receipt_id, target: { resource: { kind: "team", id: team.id } } },
    previous_hash: before.hash,
  });
  expect(Math.abs(Date.parse(newest.occurred_at) - Date.parse(team.created_at))).toBeLessThanOrEqual(1);
});

test("a refused change, and one that changes nothing, leave no entry", async () => {
  const team = await addTeam(ws);
  const before = await entries("limit=1");
  await admin.send("POST", "/v1/teams", { name: team.name });
  await admin.patch(`/v1/teams/${team.id}`, { name: team.name });
  expect(await entries("limit=1")).toEqual(before);
});

test("only owners and admins read it, and each workspace counts its own entries", async () => {
  for (const path of ["/v1/audit", "/v1/audit/export"]) {
    expect(await member.refusal("GET", path)).toBe("403 FORBIDDEN role");
    expect(await (await admin.key(["sessions:read"])).refusal("GET", path)).toBe("403 FORBIDDEN scope");
  }
  expect(await entries("order=oldest_first", other.owner)).toMatchObject([
    { id: "1", action: "create_workspace", workspace_id: other.id, previous_hash: "0".repeat(64) },
    { id: "2", action: "login", workspace_id: other.id },
  ]);
  expect(await entries(`actor_id=${admin.userId}`, other.owner)).toEqual([]);
});

test("it is filtered by action, person, key, agent and time", async () => {
  const person = await addPerson(ws, "admin");
  const key = await person.key(["workspace:manage"]);
  const { team } = await key.post("/v1/teams", { name: "By key" });
  const agent = await draftAgent(person, { teamId: team.id });
  const theirs = `actor_id=${person.userId.toUpperCase()}&order=oldest_first`;

  expect(await actions(`${theirs}&action=CREATE_*`)).toEqual([
    "create_api_key",
    "create_team",
    "create_agent",
  ]);
  expect(await actions(`${theirs}&action=accept_invite, create_team`)).toEqual([
    "accept_invite",
    "create_team",
  ]);
  expect(await actions(`${theirs}&action=%25`)).toEqual([]);
  expect(await actions(`agent_id=${agent.id}`)).toEqual(["create_agent"]);
  const [byKey, ...more] = await entries(`actor_id=${key.keyId}`);
  expect([byKey.action, more]).toEqual(["create_team", []]);
  expect(await actions(`actor_id=${key.keyId}&since=${byKey.occurred_at}`)).toEqual(["create_team"]);
  expect(await actions(`actor_id=${key.keyId}&until=${byKey.occurred_at}`)).toEqual([]);
});

test.each(["actor_id=ada", "since=yesterday", "cursor=x", "limit=101"])(
  "%s is refused by name",
  async (query) => {
    const { status, body } = await admin.send("GET", `/v1/audit?${query}`);
    expect([status, body.error.details.issues[0].path]).toEqual([400, query.split("=")[0]]);
  },
);

test("a private session's call is recorded at each step, and the export has neither its input nor its result", async () => {
  const gate = await attach(member);
  const propose = () => gate.call("one", "Bash", { command: "rm -rf confidential" });
  const { request_id } = await propose();
  await allow(member, gate.sessionId, request_id);
  await propose();
  await gate.report("one", { content: "confidential is gone" });

  const recorded = await entries(`call_id=${request_id}&action=call_*&order=oldest_first`);
  expect(recorded.map(({ action }) => action)).toEqual([
    "call_verdict",
    "call_approved",
    "call_started",
    "call_executed",
  ]);
  expect(recorded[1]).toMatchObject({
    session_id: gate.sessionId,
    actor: { actor_user_id: member.userId },
    detail: { tool: "Bash" },
  });
  const exported = await admin.get(`/v1/audit/export?session_id=${gate.sessionId}`);
  expect(exported).toContain("call_executed");
  expect(exported).not.toContain("confidential");
});

test("no secret reaches the log", async () => {
  const key = await admin.key(["sessions:read"]);
  const { invite_token } = await admin.post("/v1/invites", {
    email: `new@${ws.slug}.example`,
    role: "member",
  });
  const { reset_token } = await admin.post(`/v1/members/${member.userId}/password-reset`);
  const exported = await admin.get("/v1/audit/export");
  expect(exported).toContain("create_password_reset");
  for (const secret of [key.secret, invite_token, reset_token, admin.password])
    expect(exported).not.toContain(secret);
});

test("a call's input is shown beside its entry only to a reader who sees the session", async () => {
  const gate = await attach(admin);
  await gate.call("one", "Bash", { command: "echo private" });
  const query = `session_id=${gate.sessionId}&action=call_verdict`;
  expect(await entries(query)).toMatchObject([{ call: { input: { command: "echo private" } } }]);
  expect(await entries(query, ws.owner)).toMatchObject([{ detail: { tool: "Bash" }, call: null }]);
  expect(await admin.get(`/v1/audit/export?${query}`)).not.toContain("private");
});
