import { addAgent, addPerson, addTeam, allow, Api, attach, control, deny, newWorkspace } from "../support";

let ws, lead, agent, gate;
beforeAll(async () => {
  ws = await newWorkspace();
  lead = await addPerson(ws);
  agent = await addAgent(ws.owner, {
    teamId: (await addTeam(ws, { leads: [lead] })).id,
    profileId: "attached",
  });
  await ws.owner.put("/v1/tools/refund", { operation: "update", approvals: 2 });
  gate = await attach(lead, { agent_id: agent.id });
  const { request_id } = await gate.call("refund", "refund", { amount: 900 });
  for (const person of [lead, ws.owner]) await allow(person, gate.sessionId, request_id);
  await deny(lead, gate.sessionId, (await gate.risky()).request_id, "=Not today");
  await control(lead, gate.sessionId, "pause");
  const hidden = await attach(lead);
  await deny(lead, hidden.sessionId, (await hidden.risky()).request_id, "A private reason");
});

test("filtered by agent, the log has both approvers and all else that was done in its sessions", async () => {
  const read = async (query) => (await ws.owner.get(`/v1/audit?order=oldest_first&${query}`)).items;
  const answers = await read(`agent_id=${agent.id}&action=answer`);
  expect(answers.map(({ actor, decision, agent_id }) => [actor.actor_user_id, decision, agent_id])).toEqual([
    [lead.userId, "allow", agent.id],
    [ws.owner.userId, "allow", agent.id],
    [lead.userId, "deny", agent.id],
  ]);
  expect((await read(`agent_id=${agent.id}`)).filter(({ session_id }) => session_id)).toEqual(
    await read(`session_id=${gate.sessionId}`),
  );
});

test("CSV ends with the decision and, where the reader sees the session, the summary and reason", async () => {
  const csv = await ws.owner.get("/v1/audit/export?format=csv&action=answer");
  const [heading, , , denied, hidden] = csv.trimEnd().split("\r\n");
  expect(heading).toMatch(/,"hash","decision","summary","reason"$/);
  expect(denied).toMatch(/,"deny","[^"]*build[^"]*","'=Not today"$/);
  expect(hidden).toMatch(/,"deny",,$/);
  expect(await ws.owner.get("/v1/audit/export?action=answer")).not.toMatch(/Not today|"call":/);
});

test("a failed login is recorded with its addresses and cause, until the limit refuses it unread", async () => {
  const [person, leaver] = [await addPerson(ws), await addPerson(ws)];
  await ws.owner.post(`/v1/members/${leaver.userId}/disable`);
  const login = (email, password) =>
    new Api(ws.server.url).send("POST", "/v1/auth/login", { email, password });
  for (let n = 0; n < 7; n++) await login(person.email.toUpperCase(), "a wrong guess");
  await login(leaver.email, leaver.password);
  await login(`nobody@${ws.slug}.example`, "a wrong guess");

  const { items } = await ws.owner.get("/v1/audit?action=login_failed&order=oldest_first");
  const detail = ({ email, userId }, cause) => ({ email, user_id: userId, ip_address: "127.0.0.1", cause });
  expect(items.map((entry) => entry.detail)).toEqual([
    ...Array(5).fill(detail(person, "wrong_password")),
    detail(leaver, "disabled"),
  ]);
});

test("a collector that keeps end_cursor gets each entry once, through empty pages and concurrent writes", async () => {
  const collected = [];
  let cursor = "";
  async function poll() {
    const page = await ws.owner.get(`/v1/audit?order=oldest_first&limit=7${cursor}`);
    cursor = `&cursor=${page.end_cursor}`;
    collected.push(...page.items.map(({ id }) => Number(id)));
    return page.items.length > 0;
  }
  while (await poll());
  const writing = Promise.all(Array.from({ length: 8 }, async () => (await attach(ws.owner)).harmless()));
  while (await poll());
  await writing;
  while (await poll());
  const [newest] = (await ws.owner.get("/v1/audit?limit=1")).items;
  expect(collected).toEqual(Array.from({ length: Number(newest.id) }, (_, n) => n + 1));
});
