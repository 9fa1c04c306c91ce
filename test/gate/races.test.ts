import { Client } from "pg";
import {
  addAgent,
  addPerson,
  addTeam,
  allow,
  attach,
  bash,
  control,
  deny,
  eventually,
  newWorkspace,
  onPostgres,
  openRequests,
  startScript,
  startServer,
  toolResults,
  turnEnded,
} from "../support";

const times = (count, work) => Promise.all(Array.from({ length: count }, (_, place) => work(place)));
const won = (sent) =>
  sent.then(
    () => true,
    (error) => (expect(error.message).toMatch(/409.*REQUEST_(EXPIRED|STALE)/), false),
  );

let ws;
beforeAll(async () => (ws = await newWorkspace()));

test("a double click is one answer", async () => {
  const gate = await attach(ws.owner);
  const { request_id } = await gate.risky();
  const body = { request_id, kind: "permission", action: "allow" };
  const click = () =>
    ws.owner.send("POST", `/v1/sessions/${gate.sessionId}/answers`, body, { "idempotency-key": "click" });
  const [first, second] = await times(2, click);
  expect(first).toMatchObject({
    status: 202,
    body: {
      receipt_status: "accepted",
      approval: { surface: "web", answered_by: { actor_user_id: ws.owner.userId } },
    },
  });
  await gate.risky();
  for (const repeat of [second, await click()])
    expect([repeat.status, repeat.body]).toEqual([202, first.body]);
  expect(await won(allow(ws.owner, gate.sessionId, request_id))).toBe(false);
});

test("an answer's reason is given back as it is stored, the first time too", async () => {
  const gate = await attach(ws.owner);
  const { request_id: requestId } = await gate.risky();
  const input = { requestId, decision: "DENY", reason: " half \ud800 ", idempotencyKey: "once" };
  const answer = () =>
    ws.owner.graphql(
      "mutation ($input: AnswerRequestInput!) { answerRequest(input: $input) { answer { id reason createdAt } } }",
      { input },
    );
  const first = await answer();
  expect(first.answerRequest.answer.reason).toBe("half \ufffd");
  expect(await answer()).toEqual(first);
});

test("of an approval and a denial at once, one wins and the other is told so", () =>
  times(10, async () => {
    const gate = await attach(ws.owner);
    const { request_id } = await gate.risky();
    const [approved, denied] = await Promise.all(
      [allow, deny].map((answer) => won(answer(ws.owner, gate.sessionId, request_id))),
    );
    expect(approved).toBe(!denied);
    expect((await gate.risky()).run).toBe(approved);
  }));

test("an approval after the deadline does not count, whether or not the sweep has come", () =>
  times(6, async () => {
    const gate = await attach(ws.owner);
    const { request_id } = await gate.risky();
    await ws.server.reachDeadline(request_id, "expires_at");
    expect(await won(allow(ws.owner, gate.sessionId, request_id))).toBe(false);
    expect(await gate.risky()).toMatchObject({ state: "denied", cause: "expired" });
  }));

onPostgres("an approval that was sent before the deadline", () => {
  test("does not count if it gets its lock only after it", async () => {
    const gate = await attach(ws.owner);
    const { request_id } = await gate.risky();
    const holder = new Client(ws.server.databaseUrl);
    await holder.connect();
    await holder.query("BEGIN");
    const locking = "SELECT pg_backend_pid() AS pid FROM sessions WHERE id = $1 FOR UPDATE";
    const [{ pid }] = (await holder.query(locking, [gate.sessionId])).rows;
    const approved = won(allow(ws.owner, gate.sessionId, request_id));
    const blocked = "SELECT FROM pg_stat_activity WHERE $1 = ANY(pg_blocking_pids(pid))";
    await eventually(async () => expect(await ws.server.sql(blocked, [pid])).toHaveLength(1))
      .then(() => ws.server.reachDeadline(request_id, "expires_at"))
      .finally(() => holder.end());
    expect(await approved).toBe(false);
  });
});

test("an approval that races an interrupt leaves no card open, and never runs a cancelled call", () =>
  times(4, async () => {
    const id = await startScript(ws.owner, [bash("rm README.md")]);
    const [{ request_id }] = await openRequests(ws.owner, id);
    const [approved] = await Promise.all([
      won(allow(ws.owner, id, request_id)),
      ws.owner.post(`/v1/sessions/${id}/interrupt`, { target_turn_id: "1" }),
    ]);
    const [result, ...more] = await toolResults(ws.owner, id);
    expect(more).toEqual([]);
    if (!approved)
      expect(result).toMatchObject({
        state: "denied",
        content: "Cancelled before it ran: the turn was interrupted.",
      });
    await ws.owner.post(`/v1/sessions/${id}/messages`, {
      message: `GATE-SPEC ${JSON.stringify({ id: "look", steps: [bash("ls")], final: "" })}`,
    });
    const [listed] = await toolResults(ws.owner, id, 2);
    if (result.state === "denied") expect(listed.content).toContain("README.md");
    await openRequests(ws.owner, id, 0);
  }));

test("an answer cannot land on another session's request, or on a call that never asked", async () => {
  const [one, other] = await times(2, () => attach(ws.owner));
  const { request_id } = await one.risky();
  await expect(allow(ws.owner, other.sessionId, request_id)).rejects.toThrow("404");
  await expect(allow(ws.owner, one.sessionId, "nonesuch")).rejects.toThrow("404");
  await other.harmless();
  const { call_id } = await eventually(async () => {
    const { items } = await ws.owner.get(`/v1/audit?session_id=${other.sessionId}&action=call_verdict`);
    expect(items).toHaveLength(1);
    return items[0];
  });
  await expect(allow(ws.owner, other.sessionId, call_id)).rejects.toThrow("404");
});

test.each(["close", "terminate"])("no card stays open after %s", async (verb) => {
  const id = await startScript(ws.owner, [[bash("rm a"), bash("rm b")]]);
  await ws.owner.post(`/v1/sessions/${id}/messages`, { message: "and then" });
  const [{ request_id }] = await openRequests(ws.owner, id, 2);
  await control(ws.owner, id, verb);
  expect(await ws.owner.get(`/v1/sessions/${id}`)).toMatchObject({
    status: "stopped",
    pending_request_count: 0,
    queued_turn_count: 0,
  });
  await expect(allow(ws.owner, id, request_id)).rejects.toThrow("REQUEST_EXPIRED");
  expect([(await turnEnded(ws.owner, id)).status, (await turnEnded(ws.owner, id, 2)).status]).toEqual([
    "interrupted",
    "cancelled",
  ]);
  expect((await ws.owner.get(`/v1/sessions/${id}`)).status).toBe("stopped");
});

describe("a halt", () => {
  test("cancels what has not started, denies what comes, and ends with a resume", async () => {
    const { id, owner } = await newWorkspace();
    const gate = await attach(owner);
    await allow(owner, gate.sessionId, (await gate.risky("approved")).request_id);
    await Promise.all([gate.risky("pending"), gate.harmless("running")]);
    const { receipt_id } = await owner.post(`/v1/workspaces/${id}/halt`, { reason: " Incident 12 " });

    expect((await owner.get(`/v1/receipts/${receipt_id}`)).operation).toBe("halt_workspace");
    expect((await owner.get("/v1/auth/me")).workspace.halt_reason).toBe("Incident 12");
    expect(await owner.post(`/v1/workspaces/${id}/halt`)).toEqual({ receipt_id: null });
    for (const call of ["approved", "pending"]) {
      expect(await gate.risky(call)).toMatchObject({
        state: "denied",
        cause: "cancelled",
        reason: expect.stringContaining("Incident 12"),
      });
    }
    expect(await gate.harmless("new")).toMatchObject({ state: "denied", cause: "policy" });
    expect(await gate.report("running")).toEqual({ state: "executed" });
    await owner.post(`/v1/workspaces/${id}/resume`);
    expect([(await gate.harmless("later")).run, (await gate.risky("approved")).run]).toEqual([true, false]);
  });

  test("of an agent is its administrator's to call, and stops no other session", async () => {
    const [lead, member] = await times(2, () => addPerson(ws));
    const team = await addTeam(ws, { leads: [lead], members: [member] });
    const agent = await addAgent(ws.owner, { teamId: team.id, profileId: "attached" });
    const [its, other] = [await attach(member, { agent_id: agent.id }), await attach(member)];
    await Promise.all([its.risky(), other.risky()]);
    expect(await member.refusal("POST", `/v1/agents/${agent.id}/halt`)).toBe("403 FORBIDDEN role");
    expect(await lead.refusal("POST", `/v1/workspaces/${ws.id}/halt`)).toBe("403 FORBIDDEN role");
    await lead.post(`/v1/agents/${agent.id}/halt`);
    expect([await its.risky(), await its.harmless(), await other.risky()].map(({ state }) => state)).toEqual([
      "denied",
      "denied",
      "pending",
    ]);
    await lead.post(`/v1/agents/${agent.id}/resume`);
    expect((await its.harmless("later")).run).toBe(true);
  });

  /** The audit log's ids show the order in which transactions wrote, and a start holds its lock from before it writes. */
  async function raceHalts({ id, owner }, elsewhere) {
    const gates = await times(8, () => attach(elsewhere));
    let racing = true;
    const runs = gates.map(async (gate) => {
      for (let n = 0; racing; n++) await gate.harmless(`call-${n}`);
    });
    for (let round = 0; round < 6; round++) {
      for (const gate of gates.slice(0, 2)) expect((await gate.harmless(`before-${round}`)).run).toBe(true);
      await owner.post(`/v1/workspaces/${id}/halt`);
      expect((await gates[0].harmless(`after-${round}`)).run).toBe(false);
      await owner.post(`/v1/workspaces/${id}/resume`);
    }
    racing = false;
    await Promise.all(runs);
    await gates[0].end();

    const actions = await eventually(async () => {
      const { body } = await owner.send(
        "GET",
        "/v1/audit/export?format=jsonl&action=call_started,halt_workspace,resume_workspace,session_ended",
      );
      expect(body).toContain("session_ended");
      return body
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line).action);
    });
    expect(actions.filter((action) => action === "call_started").length).toBeGreaterThan(6);
    expect(actions.filter((_, place) => actions[place - 1] === "halt_workspace")).toEqual(
      Array(6).fill("resume_workspace"),
    );
  }

  test("lets no racing call start", async () => {
    const own = await newWorkspace();
    await raceHalts(own, own.owner);
  });

  onPostgres("on one replica", () => {
    test("lets no racing call start on another", async () => {
      const own = await newWorkspace();
      const replica = await startServer({
        env: { DATABASE_URL: own.server.databaseUrl },
        args: ["--no-worker"],
      });
      await raceHalts(own, own.owner.at(replica.url));
    });
  });
});
