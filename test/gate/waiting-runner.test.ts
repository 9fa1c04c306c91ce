// A runner that is waiting has its call started with the approval, and must get all that a later start would.
import { Client } from "pg";
import {
  addPerson,
  allow,
  Api,
  attach,
  control,
  eventually,
  newWorkspace,
  onPostgres,
  openRequests,
  startServer,
} from "../support";

let ws;
beforeAll(async () => (ws = await newWorkspace()));

async function waitingCall({ owner } = ws, more = {}) {
  const gate = await attach(owner);
  const heard = gate.risky("risky", { wait_seconds: 50, ...more });
  const [{ request_id }] = await openRequests(owner, gate.sessionId);
  return {
    gate,
    heard,
    requestId: request_id,
    approve: (who = owner) => allow(who, gate.sessionId, request_id),
  };
}

const stateOf = async ({ server }, id) =>
  (await server.sql("SELECT state FROM calls WHERE id = $1", [id]))[0].state;

async function recordOf({ sessionId }, { receipt_id }) {
  const events = await ws.server.sql(
    "SELECT type, detail->>'state' AS state FROM events WHERE session_id = $1 ORDER BY number",
    [sessionId],
  );
  const { items } = await ws.owner.get(`/v1/audit?session_id=${sessionId}`);
  const { status } = await ws.owner.get(`/v1/receipts/${receipt_id}`);
  return { events, actions: items.map(({ action }) => action), status };
}

test("its call starts in the answer's commit, with the same record as a call that starts later", async () => {
  const { gate, heard, requestId, approve } = await waitingCall();
  const receipt = await approve();
  expect(await heard).toMatchObject({ state: "started", run: true });
  expect(
    await ws.server.sql(
      "SELECT calls.xmin::text = answers.xmin::text AS together FROM calls JOIN answers ON call_id = calls.id WHERE calls.id = $1",
      [requestId],
    ),
  ).toEqual([{ together: true }]);
  expect(await gate.risky("risky", { attempt: "two" })).toMatchObject({ state: "started", run: false });

  const later = await attach(ws.owner);
  const laterReceipt = await allow(ws.owner, later.sessionId, (await later.risky()).request_id);
  await later.risky();
  const record = await recordOf(gate, receipt);
  expect(record).toEqual(await recordOf(later, laterReceipt));
  expect(record.status).toBe("succeeded");
});

test("of two attempts that wait, one runs", async () => {
  const { gate, heard, approve } = await waitingCall();
  const other = gate.risky("risky", { attempt: "two", wait_seconds: 50 });
  await approve();
  expect((await Promise.all([heard, other])).filter(({ run }) => run)).toHaveLength(1);
});

test("nothing starts for a runner whose wait is over, or that only asked", async () => {
  const over = await waitingCall(ws, { wait_seconds: 1 });
  expect(await over.heard).toMatchObject({ state: "pending" });
  const asking = await waitingCall(ws, { start: false, wait_seconds: 2 });
  for (const { approve, requestId } of [asking, over]) {
    await approve();
    expect(await stateOf(ws, requestId)).toBe("approved");
  }
  expect(await asking.heard).toMatchObject({ state: "approved", run: false });
});

test("nothing starts for a runner that has hung up", async () => {
  const gate = await attach(ws.owner);
  const leaving = new AbortController();
  const body = {
    call_id: "a",
    attempt: "one",
    tool: "Bash",
    input: { command: "rm -rf build" },
    wait_seconds: 50,
  };
  const heard = fetch(`${ws.server.url}/gate/calls`, {
    method: "POST",
    headers: gate.api.headers,
    body: JSON.stringify(body),
    signal: leaving.signal,
  });
  const [{ request_id }] = await openRequests(ws.owner, gate.sessionId);
  leaving.abort();
  await expect(heard).rejects.toThrow("aborted");
  await openRequests(ws.owner, gate.sessionId);
  await allow(ws.owner, gate.sessionId, request_id);
  expect(await stateOf(ws, request_id)).toBe("approved");
});

test("a request is not approved once the person behind its waiting runner has logged out", async () => {
  const member = await addPerson(ws);
  const { gate, heard, requestId } = await waitingCall({ owner: member });
  const ended = heard.catch(String);
  const { secret } = await member.post("/v1/api-keys", { kind: "personal", scopes: ["sessions:approve"] });
  await member.post("/v1/auth/logout");
  const answer = { request_id: requestId, kind: "permission", action: "allow" };
  expect(
    await Api.bearer(ws.server.url, secret).refusal("POST", `/v1/sessions/${gate.sessionId}/answers`, answer),
  ).toMatch(/REQUEST_EXPIRED/);
  expect(await ended).toMatch(/401/);
});

test("a paused session's call waits, and one that the rules now refuse is denied", async () => {
  const own = await newWorkspace();
  const [paused, refused] = [await waitingCall(own), await waitingCall(own)];
  await control(own.owner, paused.gate.sessionId, "pause");
  await paused.approve();
  expect(await stateOf(own, paused.requestId)).toBe("approved");
  await control(own.owner, paused.gate.sessionId, "resume");
  expect(await paused.heard).toMatchObject({ run: true });

  await own.owner.patch(`/v1/workspaces/${own.id}/permission-policy`, { writes: "read_only" });
  const { receipt_id } = await refused.approve();
  expect(await refused.heard).toMatchObject({ state: "denied", cause: "policy", run: false });
  await eventually(async () =>
    expect((await own.owner.get(`/v1/receipts/${receipt_id}`)).status).toBe("failed"),
  );
});

test("someone who does not see the request learns nothing of it, whatever else is wrong with their answer", async () => {
  const { gate, heard, requestId, approve } = await waitingCall();
  const outsider = await addPerson(ws);
  const answer = { request_id: requestId, kind: "permission", action: "allow" };
  for (const fault of [
    {},
    { kind: "question" },
    { reason: "x".repeat(9000) },
    { action: "deny", remember: true },
  ])
    expect(
      await outsider.refusal("POST", `/v1/sessions/${gate.sessionId}/answers`, { ...answer, ...fault }),
    ).toBe("404 NOT_FOUND");
  expect(await stateOf(ws, requestId)).toBe("pending");
  await approve();
  expect(await heard).toMatchObject({ run: true });
});

onPostgres("with its answer's transaction held up", () => {
  async function heldAnswer() {
    const own = await newWorkspace(await startServer({ args: ["--no-worker"] }));
    const { server } = own;
    const call = await waitingCall(own);
    const holder = new Client(server.databaseUrl);
    await holder.connect();
    await holder.query("BEGIN; LOCK answers IN SHARE MODE");
    const answered = call.approve().catch(String);
    const held = await eventually(async () => {
      const waiting = await server.sql(`SELECT pid FROM pg_locks JOIN pg_stat_activity USING (pid)
        WHERE datname = current_database() AND relation = 'answers'::regclass AND NOT granted`);
      expect(waiting).toHaveLength(1);
      return waiting[0];
    });
    return { ...call, server, answered, pid: held.pid, release: () => holder.end() };
  }

  test("a runner hears of its start although the server has begun to stop", async () => {
    const { server, heard, release } = await heldAnswer();
    const stopped = server.stop();
    await eventually(() => expect(fetch(`${server.url}/healthz`)).rejects.toThrow("fetch failed"));
    await release();
    expect(await heard).toMatchObject({ state: "started", run: true });
    expect(await stopped).toMatchObject({ code: 0 });
  });

  test("a runner hears of no start that was not committed", async () => {
    const { server, gate, heard, answered, pid, release } = await heldAnswer();
    await server.sql("SELECT pg_terminate_backend($1)", [pid]);
    expect(await answered).toMatch(/503/);
    await release();
    await gate.cancel("risky");
    expect(await heard).toMatchObject({ state: "denied", run: false });
  });
});
