import {
  addAgent,
  addPerson,
  addTeam,
  allow,
  attach,
  bash,
  deny,
  newWorkspace,
  openRequests,
  script,
  startScript,
  toolResults,
  turnEnded,
} from "../support";

const READ_WRITE = ["sessions:read", "sessions:write"];
const ALL = [...READ_WRITE, "sessions:approve"];

let ws, lead, member, agent;
beforeAll(async () => {
  ws = await newWorkspace();
  [lead, member] = await Promise.all([addPerson(ws), addPerson(ws)]);
  const team = await addTeam(ws, { leads: [lead], members: [member] });
  agent = await addAgent(ws.owner, { teamId: team.id });
  await ws.owner.put("/v1/tools/drop_table", { operation: "delete", approvals: 2 });
});

const agentKey = (scopes) => lead.key(scopes, { kind: "agent", agent_id: agent.id });
const pending = (api, sessionId) => api.get(`/v1/sessions/${sessionId}/pending-requests`);

describe("who answers", () => {
  test("someone who only sees the session is refused, and told why beforehand", async () => {
    const gate = await attach(lead, { agent_id: agent.id });
    const { request_id } = await gate.risky();
    expect(await pending(member, gate.sessionId)).toMatchObject({
      answerable: false,
      unanswerable_reason: "role",
    });
    await expect(allow(member, gate.sessionId, request_id)).rejects.toThrow(/403.*"reason_code":"role"/);
    const reader = await lead.key(READ_WRITE);
    expect(await pending(reader, gate.sessionId)).toMatchObject({
      answerable: false,
      unanswerable_reason: "scope",
    });
    await expect(allow(reader, gate.sessionId, request_id)).rejects.toThrow("403");
    await expect(allow(await addPerson(ws), gate.sessionId, request_id)).rejects.toThrow("404");
    expect(await pending(ws.owner, gate.sessionId)).toMatchObject({
      answerable: true,
      unanswerable_reason: null,
      items: [{ request_id }],
    });
  });

  test("an agent key answers neither for a session that it started nor for a turn that it sent", async () => {
    const [starter, sender, other] = await Promise.all([agentKey(ALL), agentKey(ALL), agentKey(ALL)]);
    const id = await startScript(starter, [], { agent_release_id: agent.releaseId });
    await sender.post(`/v1/sessions/${id}/messages`, { message: script([bash("rm README.md")]) });
    const [{ request_id }] = await openRequests(lead, id);
    for (const key of [starter, sender]) {
      expect(await pending(key, id)).toMatchObject({
        answerable: false,
        unanswerable_reason: "self_approval",
      });
      await expect(allow(key, id, request_id)).rejects.toThrow("self_approval");
    }
    expect((await allow(other, id, request_id)).approval).toMatchObject({
      surface: "api",
      answered_by: { agent_id: agent.id },
    });
  });
});

describe("a request for two people", () => {
  const drop = (gate) => gate.call("drop", "drop_table", { name: "users" });

  test("counts a person and their keys once, and an agent key not at all", async () => {
    const gate = await attach(member, { agent_id: agent.id });
    const { request_id } = await drop(gate);
    const inbox = ws.owner.subscribe(
      `subscription { pendingRequestEvents { change request { id answers { answeredBy { actorUserId } } } } }`,
    );
    await inbox.next(({ change }) => change === "SYNCED");
    await allow(lead, gate.sessionId, request_id);
    expect((await inbox.next(({ change }) => change === "UPDATED")).request).toEqual({
      id: request_id,
      answers: [{ answeredBy: { actorUserId: lead.userId } }],
    });

    await expect(allow(await lead.key(ALL), gate.sessionId, request_id)).rejects.toThrow("ALREADY_EXISTS");
    await expect(allow(await agentKey(ALL), gate.sessionId, request_id)).rejects.toThrow("403");
    await expect(allow(member, gate.sessionId, request_id, { remember: true })).rejects.toThrow("400");
    expect((await drop(gate)).state).toBe("pending");
    expect((await pending(member, gate.sessionId)).items).toMatchObject([
      { approvals_needed: 2, too_few_approvers: false, answers: [{ decision: "allow" }] },
    ]);
    await allow(member, gate.sessionId, request_id);
    expect((await drop(gate)).run).toBe(true);
  });

  test("is not met by one person's answers at once, and ends with one denial", async () => {
    const gate = await attach(member, { agent_id: agent.id });
    const { request_id } = await drop(gate);
    const answers = await Promise.allSettled([1, 2, 3].map(() => allow(lead, gate.sessionId, request_id)));
    const accepted = answers.filter(({ status }) => status === "fulfilled");
    expect(accepted).toHaveLength(1);
    await deny(ws.owner, gate.sessionId, request_id, "No.");
    expect(await drop(gate)).toMatchObject({ state: "denied", cause: "person" });
    expect((await lead.get(`/v1/receipts/${accepted[0].value.receipt_id}`)).status).toBe("failed");
  });

  test("says so when too few people see its session", async () => {
    const gate = await attach(member);
    await drop(gate);
    expect((await pending(member, gate.sessionId)).items[0].too_few_approvers).toBe(true);
    await member.post(`/v1/sessions/${gate.sessionId}/share`, {
      scope: "people",
      user_ids: [ws.owner.userId],
    });
    expect((await pending(member, gate.sessionId)).items[0].too_few_approvers).toBe(false);
  });
});

describe("a remembered call", () => {
  test("runs unasked in its own session, until it is revoked", async () => {
    const [gate, other] = [await attach(member), await attach(member)];
    const { request_id } = await gate.risky("first");
    await allow(member, gate.sessionId, request_id, { remember: true });
    expect((await gate.risky("again")).run).toBe(true);
    expect((await gate.call("different", "Bash", { command: "rm -rf src" })).state).toBe("pending");
    expect((await other.risky()).state).toBe("pending");

    const path = `/v1/sessions/${gate.sessionId}/remembered`;
    const { items } = await member.get(path);
    expect(items).toMatchObject([
      { request_id, summary: "Run `rm -rf build`", remembered_by: { actor_user_id: member.userId } },
    ]);
    expect(await member.refusal("DELETE", `/v1/sessions/${other.sessionId}/remembered/${items[0].id}`)).toBe(
      "404 NOT_FOUND",
    );
    await member.delete(`${path}/${items[0].id}`);
    expect((await gate.risky("later")).state).toBe("pending");
  });

  test("holds only in turns sent by someone who may answer", async () => {
    const steps = [bash("rm -f nothing")];
    const id = await startScript(lead, steps, { agent_release_id: agent.releaseId });
    await allow(lead, id, (await openRequests(lead, id))[0].request_id, { remember: true });
    const senders = [ws.owner, member, await lead.key(READ_WRITE)];
    for (const sender of senders)
      await sender.post(`/v1/sessions/${id}/messages`, { message: script(steps) });
    await turnEnded(lead, id, 2);
    for (const turn_id of ["3", "4"]) {
      const [request] = await openRequests(lead, id);
      expect(request.turn_id).toBe(turn_id);
      await deny(lead, id, request.request_id);
    }
  });
});

test("a question takes only a whole answer, which the agent then gets", async () => {
  const options = [{ label: "Red" }, { label: "Blue" }];
  const questions = [
    { question: "Colour?", header: "Colour", options, multiSelect: false },
    { question: "Name?", options },
  ];
  const id = await startScript(member, [{ tool: "AskUserQuestion", input: { questions } }]);
  const [{ request_id, kind, questions: shown }] = await openRequests(member, id);
  expect([kind, shown[0]]).toMatchObject([
    "question",
    {
      question_id: "q0",
      prompt: "Colour?",
      options: [{ option_id: "q0o0" }, { option_id: "q0o1", label: "Blue" }],
    },
  ]);

  const pick = (...selected_option_ids) => ({ question_id: "q0", selected_option_ids });
  const name = { question_id: "q1", selected_option_ids: [], free_text: "Ada" };
  const answer = (body) =>
    member.refusal("POST", `/v1/sessions/${id}/answers`, { request_id, kind: "question", ...body });
  for (const answers of [
    [pick("q0o1")],
    [pick("q1o0"), name],
    [pick("q0o0", "q0o1"), name],
    [pick(), name],
    [pick("q0o1"), name, name],
  ]) {
    expect(await answer({ answers })).toBe("400 BAD_REQUEST");
  }
  expect(await answer({ kind: "permission", action: "allow" })).toBe("400 BAD_REQUEST");
  expect(await answer({ answers: [name, pick("q0o1")] })).toBe("202");
  expect((await toolResults(member, id))[0]).toMatchObject({
    is_error: false,
    content: expect.stringMatching(/Blue[^]*Ada/),
  });
});
