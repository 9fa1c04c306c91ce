import { addPerson, addTeam, newWorkspace } from "../support";

let ws, ada, bob, stranger;
beforeAll(async () => {
  ws = await newWorkspace();
  [ada, bob] = await Promise.all([addPerson(ws), addPerson(ws)]);
  stranger = (await newWorkspace()).owner;
});

test("an owner makes a team, adds a person, makes them a lead and takes them out", async () => {
  const { status, body } = await ws.owner.send("POST", "/v1/teams", { name: " Payments " });
  expect(status).toBe(201);
  expect(body.team).toEqual({
    id: expect.any(String),
    workspace_id: ws.id,
    name: "Payments",
    member_count: 0,
    created_by: ws.owner.userId,
    created_at: expect.any(String),
    revision: 0,
    holding: false,
  });
  const path = `/v1/teams/${body.team.id}`;
  const added = await ws.owner.post(`${path}/members`, { user_id: ada.userId });
  expect((await ada.get(path)).members).toMatchObject([
    { user_id: ada.userId, email: ada.email, role: "member", added_by: ws.owner.userId },
  ]);
  const led = await ws.owner.patch(`${path}/members/${ada.userId}`, { role: "lead" });
  const renamed = await ws.owner.patch(path, { name: "PAYMENTS" });
  expect(await ada.get("/v1/my-teams")).toEqual({
    items: [{ id: body.team.id, name: "PAYMENTS", role: "lead" }],
    next_cursor: null,
  });
  const removed = await ws.owner.delete(`${path}/members/${ada.userId}`);
  expect(await ada.refusal("GET", path)).toBe("403 FORBIDDEN role");

  const steps = [body, added, led, renamed, removed];
  const receipts = await Promise.all(
    steps.map(({ receipt_id }) => ws.owner.get(`/v1/receipts/${receipt_id}`)),
  );
  expect(
    steps.map(({ team }, index) => [receipts[index].operation, team.revision, team.member_count]),
  ).toEqual([
    ["create_team", 0, 0],
    ["add_team_member", 1, 1],
    ["set_team_member_role", 2, 1],
    ["rename_team", 3, 1],
    ["remove_team_member", 4, 0],
  ]);
  expect(receipts[4].target_ref).toEqual({
    resource: { kind: "team", id: body.team.id },
    workspace_id: ws.id,
  });
});

test("a change that changes nothing has no receipt, and adding a lead again leaves them a lead", async () => {
  const team = await addTeam(ws, { leads: [ada] });
  const path = `/v1/teams/${team.id}`;
  const unchanged = { team, receipt_id: null };
  expect(await ws.owner.post(`${path}/members`, { user_id: ada.userId })).toEqual(unchanged);
  expect(await ws.owner.patch(`${path}/members/${ada.userId}`, { role: "lead" })).toEqual(unchanged);
  expect(await ws.owner.patch(path, { name: team.name })).toEqual(unchanged);
});

test("one team gets a name, in any letter case, however many ask at once", async () => {
  const teams = [await addTeam(ws), await addTeam(ws)];
  const answers = await Promise.all([
    ...teams.map(({ id }) => ws.owner.refusal("PATCH", `/v1/teams/${id}`, { name: "Support" })),
    ...["support", " SUPPORT "].map((name) => ws.owner.refusal("POST", "/v1/teams", { name })),
  ]);
  expect(answers.filter((answer) => answer === "409 ALREADY_EXISTS")).toHaveLength(3);
  expect((await ws.owner.get("/v1/teams?q=support")).items).toHaveLength(1);
});

test.each([["  "], ["x".repeat(101)], ["a\0b"], ["half a pair \ud83d"]])(
  "the name %j is refused",
  async (name) => {
    expect(await ws.owner.refusal("POST", "/v1/teams", { name })).toBe("400 BAD_REQUEST");
  },
);

test("not even a lead manages a team, and another workspace finds nothing", async () => {
  const path = `/v1/teams/${(await addTeam(ws, { leads: [ada] })).id}`;
  const writes = [
    ["PATCH", path, { name: "Mine" }],
    ["POST", `${path}/members`, { user_id: bob.userId }],
    ["PATCH", `${path}/members/${ada.userId}`, { role: "member" }],
    ["DELETE", `${path}/members/${ada.userId}`],
  ];
  for (const request of [...writes, ["GET", "/v1/teams"], ["POST", "/v1/teams", { name: "Mine" }]]) {
    expect([request, await ada.refusal(...request)]).toEqual([request, "403 FORBIDDEN role"]);
  }
  for (const request of [...writes, ["GET", path]]) {
    expect([request, await stranger.refusal(...request)]).toEqual([request, "404 NOT_FOUND"]);
  }
  expect(await ws.owner.refusal("POST", `${path}/members`, { user_id: stranger.userId })).toBe(
    "404 NOT_FOUND",
  );
  expect(await ws.owner.refusal("PATCH", `${path}/members/${bob.userId}`, { role: "lead" })).toBe(
    "404 NOT_FOUND",
  );
});

test("an outsider who finds a team in the directory gets its name, and not its members", async () => {
  const { name } = await addTeam(ws, { members: [ada] });
  const asking = (fields) =>
    bob.sendGraphql(`query ($q: String) { directory(q: $q) { teams { ${fields} } } }`, { q: name });
  expect((await asking("name myRole")).data.directory.teams).toEqual([{ name, myRole: null }]);
  for (const fields of ["members { email }", "size: memberCount"]) {
    expect(await asking(fields)).toMatchObject({
      data: null,
      errors: [{ extensions: { code: "FORBIDDEN" } }],
    });
  }
});

test("the holding team is known by its mark and not its name, and takes no members", async () => {
  const [holding] = (await ws.owner.get("/v1/teams")).items;
  expect(holding).toMatchObject({ holding: true, member_count: 0 });
  expect((await addTeam(ws, { name: holding.name })).holding).toBe(false);
  expect(await ws.owner.refusal("POST", `/v1/teams/${holding.id}/members`, { user_id: ada.userId })).toBe(
    "400 BAD_REQUEST",
  );
  expect((await ada.get("/v1/directory")).teams.map(({ id }) => id)).not.toContain(holding.id);
});
