import { addPerson, addTeam, draftAgent, eventually, newWorkspace } from "../support";

let ws, member;
beforeAll(async () => {
  ws = await newWorkspace();
  member = await addPerson(ws);
});

const making = (who, more) =>
  who.refusal("POST", "/v1/api-keys", { kind: "personal", scopes: ["sessions:read"], ...more });

test("a personal key acts for its maker until it is revoked, and its secret is never shown again", async () => {
  const key = await member.key(["sessions:read"], { name: " laptop " });
  expect(await key.get("/v1")).toEqual({ status: "ok", owner_id: member.userId });
  expect(await key.get("/v1/auth/me")).toMatchObject({
    principal: {
      kind: "api_key",
      id: key.keyId,
      owner_id: member.userId,
      workspace_id: ws.id,
      scopes: ["sessions:read"],
    },
    user: null,
    permissions: [],
  });
  const listed = await member.get("/v1/api-keys");
  expect(listed.items).toMatchObject([
    {
      id: key.keyId,
      name: "laptop",
      created_by_user: { id: member.userId },
      last_used_at: expect.any(String),
    },
  ]);
  expect(JSON.stringify(listed)).not.toContain(key.secret);

  const revoked = await member.delete(`/v1/api-keys/${key.keyId}`);
  expect(revoked).toMatchObject({ key: { revoked_at: expect.any(String) }, receipt_id: expect.any(String) });
  expect(await key.refusal("GET", "/v1")).toBe("401 UNAUTHORIZED");
  expect(await member.delete(`/v1/api-keys/${key.keyId}`)).toEqual({ ...revoked, receipt_id: null });
});

test("a personal key is its maker's alone to list and revoke", async () => {
  const key = await member.key(["sessions:read"]);
  expect((await ws.owner.get("/v1/api-keys")).items.map(({ id }) => id)).not.toContain(key.keyId);
  expect(await ws.owner.refusal("DELETE", `/v1/api-keys/${key.keyId}`)).toBe("404 NOT_FOUND");
});

test("a key manages the workspace only with that scope, and never makes or revokes keys", async () => {
  const [weak, strong] = [await ws.owner.key(["sessions:read"]), await ws.owner.key(["workspace:manage"])];
  expect(await weak.refusal("POST", "/v1/teams", { unknown: true })).toBe("403 FORBIDDEN scope");
  expect(await strong.refusal("GET", "/v1/teams")).toBe("200");
  expect(await making(strong)).toBe("403 FORBIDDEN scope");
  expect(await strong.refusal("DELETE", `/v1/api-keys/${weak.keyId}`)).toBe("403 FORBIDDEN scope");
});

test("a key has no scope beyond its maker's present role", async () => {
  expect(await making(member, { scopes: ["sessions:recover"] })).toBe("403 SCOPE_NOT_GRANTABLE");
  const owner = await addPerson(ws, "owner");
  const key = await owner.key(["sessions:read", "sessions:recover"]);
  await ws.owner.patch(`/v1/members/${owner.userId}`, { role: "admin" });
  expect((await key.get("/v1/auth/me")).scopes).toEqual(["sessions:read"]);
});

test.each([
  [{ scopes: [] }],
  [{ scopes: ["everything"] }],
  [{ kind: "agent" }],
  [{ expires_at: "2020-01-01T00:00:00Z" }],
])("a key with %j is refused", async (more) => {
  expect(await making(member, more)).toBe("400 BAD_REQUEST");
});

test("a key stops working when it expires", async () => {
  const key = await member.key(["sessions:read"], { expires_at: new Date(Date.now() + 2000).toISOString() });
  await eventually(async () => expect(await key.refusal("GET", "/v1")).toBe("401 UNAUTHORIZED"));
});

test("an agent's administrators make, list and revoke its keys, which act as the agent", async () => {
  const lead = await addPerson(ws);
  const team = await addTeam(ws, { leads: [lead], members: [member] });
  const agent = await draftAgent(ws.owner, { teamId: team.id });
  const ofAgent = { kind: "agent", agent_id: agent.id };
  expect(await making(member, ofAgent)).toBe("403 FORBIDDEN role");
  for (const agent_id of [agent.id, team.id])
    expect(await making(member, { agent_id })).toBe("400 BAD_REQUEST");
  expect(await making(lead, { ...ofAgent, scopes: ["workspace:manage"] })).toBe("403 SCOPE_NOT_GRANTABLE");

  const key = await lead.key(["sessions:read"], ofAgent);
  await ws.owner.post(`/v1/members/${lead.userId}/disable`);
  expect(await key.get("/v1")).toEqual({ status: "ok", owner_id: agent.id });
  expect(await key.refusal("GET", "/v1/directory")).toBe("403 FORBIDDEN scope");
  expect(await member.refusal("DELETE", `/v1/api-keys/${key.keyId}`)).toBe("403 FORBIDDEN role");

  const { apiKeys } = await ws.owner.graphql("query ($id: ID) { apiKeys(agentId: $id) { nodes { id } } }", {
    id: agent.id,
  });
  expect(apiKeys.nodes).toEqual([{ id: key.keyId }]);
  await ws.owner.delete(`/v1/api-keys/${key.keyId}`);
  expect(await key.refusal("GET", "/v1")).toBe("401 UNAUTHORIZED");
});
