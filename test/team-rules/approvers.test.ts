import { addWebhook } from "../notices/receivers";
import {
  addAgent,
  addPerson,
  addTeam,
  allow,
  attach,
  deny,
  eventually,
  newWorkspace,
  openRequests,
} from "../support";
import { putRules } from "./support";

const INBOX = "subscription { pendingRequestEvents { change request { id answerable session { id } } } }";
const REQUEST = "query ($id: ID!) { request(id: $id) { state result { content } session { id } } }";

let ws, owner, engineer, ann, bo, lead, onCall, outsider, teams, agent;

beforeAll(async () => {
  ({ owner } = ws = await newWorkspace());
  [engineer, ann, bo, lead, onCall, outsider] = await Promise.all(
    Array.from({ length: 6 }, () => addPerson(ws)),
  );
  teams = {
    finance: await addTeam(ws, { name: "Finance", members: [ann, bo, engineer] }),
    leads: await addTeam(ws, { name: "Leads", members: [lead, ann] }),
    onCall: await addTeam(ws, { name: "On-call", members: [onCall] }),
  };
  agent = await addAgent(owner, {
    teamId: (await addTeam(ws, { leads: [engineer] })).id,
    profileId: "attached",
  });
  await owner.put("/v1/tools/pair", { operation: "update", approvals: 2 });
  const ask = (id, more) => ({ id, tools: [id], then: "ask", ...more });
  await putRules(ws, [
    ask("large", { approvers: [{ team: "finance", count: 2 }], expires: "3d" }),
    ask("mixed", { approvers: [{ team: "Finance" }, { team: "Leads" }] }),
    ask("pair", { approvers: [{ team: "Leads" }] }),
    ask("many", { approvers: [{ team: "Finance", count: 3 }] }),
    ask("admin", { approvers: [{ role: "admin" }] }),
    ask("urgent", { approvers: [{ team: "Leads" }], escalate: { after: "2s", team: "On-call" } }),
    ask("plain", {}),
  ]);
});

async function asked(tool, by = engineer, session = {}) {
  const gate = await attach(by, session);
  const propose = () => gate.call("c", tool, { amount: 900 }, { user_request: "Refund order 7" });
  const { request_id: id } = await propose();
  const answer = { request_id: id, kind: "permission", action: "allow" };
  return {
    gate,
    id,
    propose,
    allow: (who) => allow(who, gate.sessionId, id),
    refusal: (who, more = {}) =>
      who.refusal("POST", `/v1/sessions/${gate.sessionId}/answers`, { ...answer, ...more }),
    card: async (who) =>
      (await who.get("/v1/pending-requests?limit=100")).items.find(({ request_id }) => request_id === id),
  };
}

test("two people of the team approve a private session's request, and gain no sight of the session", async () => {
  const inbox = ann.subscribe(INBOX);
  const request = await asked("large");
  const { id, gate } = request;
  expect(await inbox.next((event) => event.request?.id === id)).toMatchObject({
    request: { answerable: true, session: null },
  });
  const card = await request.card(ann);
  expect(card).toMatchObject({
    rule: "team:large",
    input: { amount: 900 },
    user_request: "Refund order 7",
    requester: { user_id: engineer.userId },
    approvals_needed: 2,
    rememberable: false,
    too_few_approvers: false,
  });
  expect(Date.parse(card.expires_at) - Date.parse(card.created_at)).toBe(3 * 86_400_000);
  expect(await request.card(outsider)).toBeUndefined();
  expect(await request.refusal(outsider)).toBe("404 NOT_FOUND");

  const { receipt_id } = await request.allow(ann);
  expect(await ann.get(`/v1/receipts/${receipt_id}`)).toMatchObject({ status: "accepted" });
  expect(await request.refusal(await ann.key(["sessions:approve"]))).toBe("409 ALREADY_EXISTS");
  expect((await request.card(engineer)).places).toMatchObject([
    { team: "Finance", filled_by: { actor_user_id: ann.userId } },
    { filled_by: null },
  ]);
  expect(await request.propose()).toMatchObject({ state: "pending" });
  await request.allow(bo);
  expect(await request.propose()).toMatchObject({ run: true });
  await gate.report("c", { content: "card 4242" });

  expect(await inbox.next(({ change }) => change === "CLOSED")).toMatchObject({ request: { id } });
  expect(await ann.graphql(REQUEST, { id })).toEqual({
    request: { state: "EXECUTED", result: null, session: null },
  });
  expect((await engineer.graphql(REQUEST, { id })).request.result).toEqual({ content: "card 4242" });
  for (const path of ["", "/pending-requests"])
    expect(await ann.refusal("GET", `/v1/sessions/${gate.sessionId}${path}`)).toBe("404 NOT_FOUND");
});

test("the creator, the agent's administrators and the owner cannot approve, and can deny", async () => {
  const request = await asked("large", engineer, { agent_id: agent.id });
  expect(await request.refusal(engineer)).toBe("403 FORBIDDEN self_approval");
  expect(await request.refusal(owner)).toBe("403 FORBIDDEN role");
  expect(await request.card(owner)).toMatchObject({
    answerable: false,
    deniable: true,
    unanswerable_reason: "not_approver",
  });
  await deny(owner, request.gate.sessionId, request.id);
  expect(await request.propose()).toMatchObject({ state: "denied" });
});

test("nor can the maker of the key that started the session, and no agent key answers", async () => {
  const ofAgent = { kind: "agent", agent_id: agent.id };
  const request = await asked("large", await engineer.key(["sessions:write"], ofAgent), {
    agent_id: agent.id,
  });
  expect(await request.refusal(engineer)).toBe("403 FORBIDDEN self_approval");
  const plain = await asked("plain", engineer, { agent_id: agent.id });
  const approvingKey = await owner.key(["sessions:approve"], ofAgent);
  for (const action of ["allow", "deny"])
    expect(await plain.refusal(approvingKey, { action })).toBe("403 FORBIDDEN role");
  expect(await plain.refusal(engineer, { remember: true })).toBe("400 BAD_REQUEST");
  await plain.allow(engineer);
  expect(await plain.propose()).toMatchObject({ run: true });
});

test("someone in two teams fills one place, and leaves the other to whoever comes next", async () => {
  for (const second of [bo, lead]) {
    const request = await asked("mixed");
    await request.allow(ann);
    expect(await request.propose()).toMatchObject({ state: "pending" });
    await request.allow(second);
    expect(await request.propose()).toMatchObject({ run: true });
  }
  const request = await asked("mixed", outsider);
  await request.allow(bo);
  expect(await request.refusal(engineer)).toBe("403 FORBIDDEN role");
});

test("a tool's own number of approvals still holds, among those who are named", async () => {
  const request = await asked("pair");
  await request.allow(lead);
  expect(await request.refusal(engineer)).toBe("403 FORBIDDEN role");
  expect(await request.propose()).toMatchObject({ state: "pending" });
  await request.allow(ann);
  expect(await request.propose()).toMatchObject({ run: true });
});

test("membership is read as they answer, and the card says when too few exist", async () => {
  const request = await asked("many");
  const members = `/v1/teams/${teams.finance.id}/members`;
  expect(await request.card(engineer)).toMatchObject({ too_few_approvers: true });
  await owner.post(members, { user_id: outsider.userId });
  expect(await request.card(outsider)).toMatchObject({ too_few_approvers: false, answerable: true });
  await owner.delete(`${members}/${outsider.userId}`);
  expect(await request.refusal(outsider)).toBe("404 NOT_FOUND");
});

test("`role: admin` reaches the owner in a private session", async () => {
  const request = await asked("admin");
  expect(await request.refusal(ann)).toBe("404 NOT_FOUND");
  await request.allow(owner);
  expect(await request.propose()).toMatchObject({ run: true });
});

test("notices go to the approvers' team, and to the next one once it escalates", async () => {
  const [leads, next, finance] = await Promise.all(
    [teams.leads, teams.onCall, teams.finance].map(({ id }) => addWebhook(owner, { team_id: id })),
  );
  const request = await asked("urgent");
  const early = await request.card(onCall);
  const [{ escalations, created_at }] = await openRequests(engineer, request.gate.sessionId);
  expect(escalations).toMatchObject([
    { team: "On-call", at: new Date(Date.parse(created_at) + 2000).toISOString() },
  ]);
  if (!escalations[0].reached) expect(early).toBeUndefined();

  expect((await leads.received())[0].json().data).toMatchObject({ request_id: request.id, tool: "urgent" });
  const [notice] = await next.received();
  expect(notice.at).toBeGreaterThanOrEqual(Date.parse(escalations[0].at));
  await eventually(async () =>
    expect(await request.card(onCall)).toMatchObject({ answerable: true, escalations: [{ reached: true }] }),
  );
  expect([leads.posts.length, finance.posts.length]).toEqual([1, 0]);
  await request.allow(onCall);
  expect(await request.propose()).toMatchObject({ run: true });
});
