import { randomUUID } from "node:crypto";
import { addPerson, addTeam, cardWith, draftAgent, newWorkspace } from "../support";
import { errorOf } from "./support";

let ws, owner, admin, ada, bob, team, other;
beforeAll(async () => {
  [ws, other] = await Promise.all([newWorkspace(), newWorkspace()]);
  owner = ws.owner;
  [admin, ada, bob] = await Promise.all([addPerson(ws, "admin"), addPerson(ws), addPerson(ws)]);
  team = await addTeam(ws, { members: [ada] });
});

const newAgentPath = async (api = ada, teamId = team.id) =>
  `/v1/agents/${(await draftAgent(api, { teamId })).id}`;
const rename = (api, path) => api.refusal("PATCH", path, { name: randomUUID() });

test("an administrator adds and removes people, and it holds from the next request", async () => {
  const path = await newAgentPath();
  const add = () => ada.post(`${path}/admins`, { user_id: bob.userId });
  expect(await rename(bob, path)).toBe("403 FORBIDDEN role");
  const added = await add();
  expect(added.admins).toMatchObject({
    users: [{ user_id: ada.userId }, { user_id: bob.userId, email: bob.email, created_by: ada.userId }],
    teams: [],
  });
  expect(await add()).toEqual({ ...added, receipt_id: null });
  expect(await rename(bob, path)).toBe("200");

  const left = await bob.delete(`${path}/admins/users/${bob.userId}`);
  expect(left.admins).toEqual(await ada.get(`${path}/admins`));
  expect(await rename(bob, path)).toBe("403 FORBIDDEN role");
  expect((await ada.delete(`${path}/admins/users/${bob.userId}`)).receipt_id).toBeNull();
});

test("only an owner or admin assigns a team, and an administrator can remove it", async () => {
  const path = await newAgentPath();
  const { id: team_id, name } = await addTeam(ws, { members: [bob] });
  expect(await ada.refusal("POST", `${path}/admins`, { team_id })).toBe("403 FORBIDDEN role");
  expect((await admin.post(`${path}/admins`, { team_id })).admins.teams).toMatchObject([{ team_id, name }]);
  expect(await rename(bob, path)).toBe("200");
  expect((await ada.delete(`${path}/admins/teams/${team_id}`)).admins.teams).toEqual([]);
  expect(await rename(bob, path)).toBe("403 FORBIDDEN role");
});

test("an administrator is one person or one team, of this workspace, and not disabled", async () => {
  const path = `${await newAgentPath()}/admins`;
  const gone = await addPerson(ws);
  await owner.post(`/v1/members/${gone.userId}/disable`, {});
  for (const body of [{}, { user_id: bob.userId, team_id: team.id }, { user_id: gone.userId }]) {
    expect(await owner.refusal("POST", path, body)).toBe("400 BAD_REQUEST");
  }
  for (const body of [
    { user_id: other.owner.userId },
    { team_id: (await addTeam(other)).id },
    { user_id: "nonsense" },
  ]) {
    expect(await owner.refusal("POST", path, body)).toBe("404 NOT_FOUND");
  }
});

test("a member chooses only a team of their own, and learns nothing of the others", async () => {
  const path = await newAgentPath();
  const holding = (await owner.get("/v1/teams")).items.find((each) => each.holding);
  const foreign = await addTeam(other);
  const choose = async (api, id) => [
    await api.refusal("POST", "/v1/agents", {
      slug: randomUUID(),
      name: "A",
      managing_team_id: id,
      card: cardWith(),
    }),
    await api.refusal("PUT", `${path}/managing-team`, { team_id: id }),
  ];
  for (const id of [holding.id, (await addTeam(ws)).id, foreign.id, "nonsense"]) {
    expect(await choose(ada, id)).toEqual(Array(2).fill("403 FORBIDDEN team_not_allowed"));
  }
  for (const id of [foreign.id, "nonsense"])
    expect(await choose(admin, id)).toEqual(Array(2).fill("404 NOT_FOUND"));
  expect(await choose(admin, null)).toEqual(Array(2).fill("400 BAD_REQUEST"));
  expect(await choose(admin, holding.id)).toEqual(["201", "200"]);
});

test("a new responsible team's leads take the place of the old one's", async () => {
  const [before, after] = await Promise.all([
    addTeam(ws, { leads: [ada] }),
    addTeam(ws, { leads: [bob], members: [ada] }),
  ]);
  const path = await newAgentPath(owner, before.id);
  const moved = await ada.put(`${path}/managing-team`, { team_id: after.id });
  expect(moved.agent).toMatchObject({ managing_team_id: after.id, managing_team_name: after.name });
  expect([await rename(ada, path), await rename(bob, path)]).toEqual(["403 FORBIDDEN role", "200"]);
  expect((await bob.put(`${path}/managing-team`, { team_id: after.id.toUpperCase() })).receipt_id).toBeNull();
});

test("a team is deleted only once its agents are moved or archived, and the refusal names them", async () => {
  const { id } = await addTeam(ws);
  const path = `/v1/teams/${id}`;
  const agents = [
    await draftAgent(owner, { teamId: id, name: "Billing" }),
    await draftAgent(owner, { teamId: id, name: "Support" }),
  ];
  expect(await ada.refusal("DELETE", path)).toBe("403 FORBIDDEN role");
  expect(await other.owner.refusal("DELETE", path)).toBe("404 NOT_FOUND");
  expect(await errorOf(admin, "DELETE", path)).toMatchObject({
    status: 409,
    code: "TEAM_MANAGES_AGENTS",
    message: expect.stringContaining("Billing, Support"),
    details: { agent_ids: agents.map((agent) => agent.id) },
  });

  await owner.put(`/v1/agents/${agents[0].id}/managing-team`, { team_id: team.id });
  await owner.post(`/v1/agents/${agents[0].id}/admins`, { team_id: id });
  await owner.delete(`/v1/agents/${agents[1].id}`);
  const { receipt_id } = await admin.delete(path);
  expect((await admin.get(`/v1/receipts/${receipt_id}`)).operation).toBe("delete_team");
  expect(await admin.refusal("GET", path)).toBe("404 NOT_FOUND");
  expect((await owner.get(`/v1/agents/${agents[0].id}/admins`)).teams).toEqual([]);
});

test("when one admin deletes a team as another gives it an agent, exactly one of them succeeds", async () => {
  const path = await newAgentPath();
  const give = [
    (id) => owner.refusal("PUT", `${path}/managing-team`, { team_id: id }),
    (id) =>
      owner.refusal("POST", "/v1/agents", {
        slug: randomUUID(),
        name: "A",
        managing_team_id: id,
        card: cardWith(),
      }),
  ];
  for (let round = 0; round < 12; round++) {
    const { id } = await addTeam(ws);
    const outcome = await Promise.all([admin.refusal("DELETE", `/v1/teams/${id}`), give[round % 2](id)]);
    expect(outcome.join(", ")).toMatch(/^(200, 404 NOT_FOUND|409 TEAM_MANAGES_AGENTS, 20[01])$/);
  }
});
