import { addAgent, addPerson, addTeam, attach, cardWith, draftAgent, newWorkspace } from "../support";
import { addOperatorProfile, sessionRefusal } from "./support";

const LIMITED = "403 FORBIDDEN credential_limited";

let ws, owner, member, finance, other;
beforeAll(async () => {
  ws = await newWorkspace();
  [owner, member] = [ws.owner, await addPerson(ws)];
  [finance, other] = [await addTeam(ws), await addTeam(ws, { members: [member] })];
});

const limit = (credential_ref, ...teams) =>
  owner.put("/v1/credential-limits", { credential_ref, team_ids: teams.map(({ id }) => id) });
const bind = (api, { id }, credential_ref) =>
  api.refusal("POST", `/v1/agents/${id}/credential-bindings`, { credential_ref });
const start = ({ id }) => owner.refusal("POST", "/v1/attached-sessions", { agent_id: id });

test("only the agents of its teams can bind a limited name, until the limit is removed", async () => {
  const [theirs, mine] = [
    await draftAgent(owner, { teamId: finance.id }),
    await draftAgent(member, { teamId: other.id }),
  ];
  await limit(" bank/token ", finance);
  expect((await limit("bank/token", finance)).receipt_id).toBeNull();
  expect((await member.get("/v1/credential-limits")).items).toEqual([
    { credential_ref: "bank/token", teams: [{ id: finance.id, name: finance.name }] },
  ]);
  expect([
    await bind(member, mine, "bank/token"),
    await bind(owner, theirs, "bank/token"),
    await bind(member, mine, "wiki"),
  ]).toEqual([LIMITED, "200", "200"]);

  const path = "/v1/credential-limits?credential_ref=bank/token";
  expect(await member.refusal("DELETE", path)).toBe("403 FORBIDDEN role");
  expect(
    await member.refusal("PUT", "/v1/credential-limits", {
      credential_ref: "bank/token",
      team_ids: [other.id],
    }),
  ).toBe("403 FORBIDDEN role");
  await owner.delete(path);
  expect(await bind(member, mine, "bank/token")).toBe("200");
});

test("a limit holds for a name that was bound before, and follows the responsible team", async () => {
  const agent = await addAgent(owner, { teamId: other.id, card: cardWith({ credential_refs: ["crm"] }) });
  const running = await attach(owner, { agent_id: agent.id });
  await limit("crm", finance);
  expect(await start(agent)).toBe(LIMITED);
  expect(
    await owner.refusal("POST", `/v1/agents/${agent.id}/activate`, {
      release_id: agent.releaseId,
      expected_revision: 0,
    }),
  ).toBe(LIMITED);
  expect(await running.harmless()).toMatchObject({ run: true });
  await owner.put(`/v1/agents/${agent.id}/managing-team`, { team_id: finance.id });
  expect(await start(agent)).toBe("201");
});

test("deleting its last team leaves a name shut", async () => {
  const gone = await addTeam(ws);
  await limit("payroll", gone);
  await owner.delete(`/v1/teams/${gone.id}`);
  expect(await bind(member, await draftAgent(member, { teamId: other.id }), "payroll")).toBe(LIMITED);
});

test("a repository's credential is limited too, though no card names it", async () => {
  await owner.put("/v1/repositories/ledger", { url: "/nowhere/ledger.git", credential_ref: "git/ledger" });
  const profile = await addOperatorProfile(owner, { repository_ids: ["ledger"] });
  await limit("git/ledger", finance);
  const [theirs, others] = await Promise.all(
    [finance, other].map(({ id }) => addAgent(owner, { teamId: id, profileId: profile.id })),
  );
  expect(await sessionRefusal(member, { profile_id: profile.id, repository_id: "ledger" })).toBe(LIMITED);
  expect(await sessionRefusal(owner, { agent_release_id: others.releaseId })).toBe(LIMITED);
  expect(await sessionRefusal(owner, { agent_release_id: theirs.releaseId })).toBe("201");
});

test.each([
  ["/v1/mcp-servers/tasks", { url: "http://127.0.0.1/mcp" }],
  ["/v1/repositories/shop", { url: "/nowhere/shop.git" }],
  ["/v1/credential-limits", { team_ids: [] }],
])("%s refuses a name with two dots", async (path, body) => {
  const { body: answer } = await owner.send("PUT", path, {
    ...body,
    credential_ref: "a/../workspaces/other/token",
  });
  expect(answer.error.message).toBe("credential_ref: must not contain two dots in a row");
});

test("a team of another workspace is refused", async () => {
  await expect(limit("crm", await addTeam(await newWorkspace()))).rejects.toThrow(
    "team_ids.0: is not a team",
  );
});
