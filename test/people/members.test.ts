import { addPerson, addTeam, newWorkspace, Api } from "../support";

let ws, admin, member, stranger;
beforeAll(async () => {
  ws = await newWorkspace();
  admin = await addPerson(ws, "admin");
  member = await addPerson(ws);
  stranger = (await newWorkspace()).owner;
});

const path = (person, action = "") => `/v1/members/${person.userId}${action}`;

test("admins page through the members, oldest first, and members do not", async () => {
  const first = await admin.get("/v1/members?limit=2");
  const second = await admin.get(`/v1/members?limit=1&cursor=${first.next_cursor}`);
  expect([...first.items, ...second.items].map(({ user_id, role }) => [user_id, role])).toEqual([
    [ws.owner.userId, "owner"],
    [admin.userId, "admin"],
    [member.userId, "member"],
  ]);
  expect(await member.refusal("GET", "/v1/members")).toBe("403 FORBIDDEN role");
});

test("a new role holds from the next request, for personal keys too", async () => {
  const person = await addPerson(ws);
  const key = await person.key(["workspace:manage"]);
  const changed = await admin.patch(path(person), { role: "admin" });
  expect(changed).toMatchObject({
    user_id: person.userId,
    email: person.email,
    role: "admin",
    disabled_at: null,
  });
  expect(await key.refusal("GET", "/v1/members")).toBe("200");
  expect((await admin.patch(path(person), { role: "admin" })).receipt_id).toBeNull();
  await admin.patch(path(person), { role: "member" });
  expect(await key.refusal("GET", "/v1/members")).toBe("403 FORBIDDEN role");
});

test("owners, oneself and other workspaces' people are protected", async () => {
  const cases = [
    [member, "PATCH", path(member), { role: "admin" }, "403 FORBIDDEN role"],
    [admin, "PATCH", path(admin), { role: "member" }, "403 SELF_PROTECTED"],
    [admin, "POST", `/v1/members/${admin.userId.toUpperCase()}/disable`, {}, "403 SELF_PROTECTED"],
    [ws.owner, "PATCH", path(ws.owner), { role: "admin" }, "403 SELF_PROTECTED"],
    [admin, "PATCH", path(member), { role: "owner" }, "403 OWNER_PROTECTED"],
    [admin, "PATCH", path(ws.owner), { role: "member" }, "403 OWNER_PROTECTED"],
    [admin, "POST", path(ws.owner, "/disable"), {}, "403 OWNER_PROTECTED"],
    [admin, "POST", path(ws.owner, "/password-reset"), {}, "403 OWNER_PROTECTED"],
    [admin, "PATCH", path(stranger), { role: "member" }, "404 NOT_FOUND"],
    [admin, "POST", path(stranger, "/password-reset"), {}, "404 NOT_FOUND"],
    [admin, "POST", "/v1/members/no-id/disable", {}, "404 NOT_FOUND"],
    [admin, "PATCH", path(member), { role: "king" }, "400 BAD_REQUEST"],
  ];
  for (const [who, method, to, body, expected] of cases) {
    expect([method, to, await who.refusal(method, to, body)]).toEqual([method, to, expected]);
  }
});

test("disabling ends logins and personal keys for good, and enabling allows a new login", async () => {
  const person = await addPerson(ws);
  const key = await person.key(["sessions:read"]);
  const disabled = await admin.post(path(person, "/disable"), {});
  expect(disabled).toMatchObject({
    member: { disabled_at: expect.any(String) },
    receipt_id: expect.any(String),
  });
  expect(await admin.post(path(person, "/disable"), {})).toEqual({ ...disabled, receipt_id: null });
  const { email, password } = person;
  expect(await new Api(ws.server.url).refusal("POST", "/v1/auth/login", { email, password })).toBe(
    "401 UNAUTHORIZED",
  );

  expect((await admin.post(path(person, "/enable"), {})).member.disabled_at).toBeNull();
  for (const old of [person, key]) expect(await old.refusal("GET", "/v1")).toBe("401 UNAUTHORIZED");
  expect(await (await Api.login(ws.server.url, email, password)).refusal("GET", "/v1")).toBe("200");
});

test("a key made while its maker is being disabled does not work once they are enabled", async () => {
  const person = await addPerson(ws);
  const making = () => person.send("POST", "/v1/api-keys", { kind: "personal", scopes: ["sessions:read"] });
  await making();
  await Promise.all([making(), admin.post(path(person, "/disable"), {}), making(), making(), making()]);
  await admin.post(path(person, "/enable"), {});
  const { items } = await (await Api.login(ws.server.url, person.email, person.password)).get("/v1/api-keys");
  expect(items).not.toEqual([]);
  expect(items.filter(({ revoked_at }) => !revoked_at)).toEqual([]);
});

test.each([
  ["demote", "PATCH", "", { role: "admin" }],
  ["disable", "POST", "/disable", {}],
])("two owners who %s each other at once leave one owner", async (_, method, action, body) => {
  const own = await newWorkspace();
  const onlooker = await addPerson(own, "admin");
  for (let round = 0; round < 4; round++) {
    const pair = [own.owner, await addPerson(own, "owner")];
    const answers = await Promise.all(
      pair.map((one, index) => one.refusal(method, path(pair[1 - index], action), body)),
    );
    expect(answers.filter((answer) => answer !== "200")).toEqual([
      expect.stringMatching(/LAST_OWNER|OWNER_PROTECTED|UNAUTHORIZED/),
    ]);
    own.owner = pair[answers.indexOf("200")];
    const { items } = await onlooker.get("/v1/members");
    expect(items.filter(({ role, disabled_at }) => role === "owner" && !disabled_at)).toMatchObject([
      { user_id: own.owner.userId },
    ]);
  }
});

test("any member finds people and teams by name, but not the disabled or another workspace's", async () => {
  const [zoe, gone] = await Promise.all([addPerson(ws), addPerson(ws)]);
  const RENAME = 'mutation { setDisplayName(input: { displayName: " Zoe 100% " }) { receiptId } }';
  for (const person of [zoe, gone, stranger]) await person.graphql(RENAME);
  await admin.post(path(gone, "/disable"), {});
  const team = await addTeam(ws, { name: "Zoetrope" });

  const found = { user_id: zoe.userId, display_name: "Zoe 100%", email: zoe.email };
  expect(await member.get("/v1/directory?q=%20zOE%20")).toEqual({
    users: [found],
    teams: [{ id: team.id, name: "Zoetrope" }],
  });
  expect(await member.get("/v1/directory?q=%25")).toEqual({ users: [found], teams: [] });
  const { directory } = await member.graphql(
    "query ($ids: [ID!]) { directory(ids: $ids) { users { id } teams { id } } }",
    {
      ids: [zoe.userId, stranger.userId, team.id, "no id"],
    },
  );
  expect(directory).toEqual({ users: [{ id: zoe.userId }], teams: [{ id: team.id }] });
});
