import { newMachine } from "../client/support/machine";
import { addPerson, Api, attach, newWorkspace, PASSWORD } from "../support";

test("owners and admins see the sessions that start under oversight, and no others", async () => {
  const ws = await newWorkspace();
  const [admin, engineer, colleague] = await Promise.all([
    addPerson(ws, "admin"),
    addPerson(ws),
    addPerson(ws),
  ]);
  const path = `/v1/workspaces/${ws.id}/oversight`;
  const listed = async (person) => (await person.get("/v1/sessions")).items.map(({ id }) => id);
  expect(await engineer.get(path)).toEqual({ oversight: false });
  expect(await engineer.refusal("PATCH", path, { oversight: true })).toBe("403 FORBIDDEN role");

  const earlier = await attach(engineer);
  await admin.patch(path, { oversight: true });
  const during = await attach(engineer);
  await during.risky();
  await engineer.post(`/v1/sessions/${during.sessionId}/share`, { scope: "private" });
  await admin.patch(path, { oversight: false });
  await attach(engineer);

  expect(await Promise.all([ws.owner, admin, colleague].map(listed))).toEqual([
    [during.sessionId],
    [during.sessionId],
    [],
  ]);
  expect((await admin.get(`/v1/sessions/${during.sessionId}/pending-requests`)).items).toHaveLength(1);
  expect(await engineer.get(`/v1/sessions/${during.sessionId}`)).toMatchObject({ overseen: true });
  expect(await engineer.get(`/v1/sessions/${earlier.sessionId}`)).toMatchObject({ overseen: false });

  await ws.owner.patch(`/v1/members/${admin.userId}`, { role: "member" });
  expect(await listed(admin)).toEqual([]);
});

test("people are told as they log in", async () => {
  const { id, owner } = await newWorkspace();
  await owner.patch(`/v1/workspaces/${id}/oversight`, { oversight: true });
  const login = await new Api(owner.url).post("/v1/auth/login", { email: owner.email, password: PASSWORD });
  expect(login.oversight).toBe(true);
  const { stdout } = await newMachine().countersign(
    ["login", "--url", owner.url, "--email", owner.email],
    PASSWORD,
  );
  expect(stdout).toContain("owners and admins see every session");
});
