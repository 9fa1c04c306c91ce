import { addPerson, newWorkspace } from "../support";

let ws, member, other, path;
beforeAll(async () => {
  [ws, other] = await Promise.all([newWorkspace(), newWorkspace()]);
  member = await addPerson(ws);
  path = `/v1/workspaces/${ws.id}/agent-access`;
});

test("an owner changes one outsider setting and leaves the other, and every member reads both", async () => {
  expect(await member.get(path)).toEqual({
    agent_outsider_access: "use",
    agent_outsider_session_visibility: "managing_team",
  });
  const { receipt_id, ...settings } = await ws.owner.patch(path, { agent_outsider_access: "none" });
  expect(settings).toEqual({
    agent_outsider_access: "none",
    agent_outsider_session_visibility: "managing_team",
  });
  expect((await member.get("/v1/auth/me")).workspace.settings).toEqual(settings);
  expect(await ws.owner.get(`/v1/receipts/${receipt_id}`)).toMatchObject({
    operation: "set_agent_access_settings",
    status: "succeeded",
    actor: {
      principal: { kind: "user", id: ws.owner.userId },
      actor_user_id: ws.owner.userId,
      agent_id: null,
    },
    result: { agent_outsider_access: "none" },
  });
  expect(await ws.owner.patch(path, settings)).toEqual({ ...settings, receipt_id: null });
});

test("two changes of different settings at once both hold", async () => {
  const changes = [{ agent_outsider_access: "view" }, { agent_outsider_session_visibility: "workspace" }];
  await Promise.all(changes.map((change) => ws.owner.patch(path, change)));
  expect(await member.get(path)).toEqual(Object.assign({}, ...changes));
});

test("a member, another workspace and an empty change are refused", async () => {
  const change = { agent_outsider_access: "use" };
  expect(await member.refusal("PATCH", path, change)).toBe("403 FORBIDDEN role");
  expect(await other.owner.refusal("PATCH", path, change)).toBe("404 NOT_FOUND");
  expect(await other.owner.refusal("GET", path)).toBe("404 NOT_FOUND");
  expect(await ws.owner.refusal("PATCH", path, {})).toBe("400 BAD_REQUEST");
});

test("a receipt about no session or agent is read by whoever acted, and by owners and admins", async () => {
  const own = await member.post("/v1/api-keys", { kind: "personal", scopes: ["sessions:read"] });
  const owners = await ws.owner.post("/v1/teams", { name: "Legal" });
  const reading = (who, { receipt_id }) => who.refusal("GET", `/v1/receipts/${receipt_id}`);
  expect(await reading(member, own)).toBe("200");
  expect(await reading(await member.key(["sessions:read"]), own)).toBe("200");
  expect(await reading(ws.owner, own)).toBe("200");
  expect(await reading(member, owners)).toBe("404 NOT_FOUND");
  expect(await reading(other.owner, own)).toBe("404 NOT_FOUND");
});
