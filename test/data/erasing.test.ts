import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  addPerson,
  allow,
  attach,
  bash,
  control,
  countersign,
  deny,
  eventually,
  newWorkspace,
  openRequests,
  script,
  turnEnded,
} from "../support";
import { eventsOf, newWord, placesOf, requestOf, setPolicy } from "./support";

const erase = (api, sessionId) => api.refusal("POST", `/v1/sessions/${sessionId}/erase`);

/** An attached session with the word in its title, and in each kind of input, result and reason. */
async function sessionWith({ owner }, word, allowedCalls = 1) {
  const gate = await attach(owner, { title: word, external_id: word });
  const risky = (id) => gate.call(id, "Bash", { command: `rm -rf ${word}/${id}` }, { user_request: word });
  const { request_id: approved } = await risky("approved");
  await allow(owner, gate.sessionId, approved, { reason: word, remember: true });
  await risky("approved");
  await gate.report("approved", {
    content: `${word} https://${word}.example.test`,
    link: `https://example.test/${word}`,
  });
  await deny(owner, gate.sessionId, (await risky("denied")).request_id, word);
  for (let n = 0; n < allowedCalls; n++) await gate.call(`call-${n}`, "Bash", { command: `echo ${word}` });
  return { ...gate, approved };
}

test("erasing leaves none of a session's text, in any number of batches, and the chain verifies", async () => {
  const [ws, word, kept] = [await newWorkspace(), newWord(), newWord()];
  const [gate, other] = [await sessionWith(ws, word, 205), await sessionWith(ws, kept)];
  expect(await erase(ws.owner, gate.sessionId)).toBe("409 SESSION_NOT_ENDED");
  await ws.owner.post(`/v1/sessions/${gate.sessionId}/close`, { expected_revision: 0, reason: `"${word}"` });
  const audit = `/v1/audit?call_id=${gate.approved}&action=answer`;
  const [{ call }] = (await ws.owner.get(audit)).items;
  expect(await placesOf(word, ws, gate.sessionId)).toEqual(expect.arrayContaining(["session", "events"]));

  expect(await erase(ws.owner, gate.sessionId)).toBe("200");
  for (const text of [word, call.input_salt]) expect(await placesOf(text, ws, gate.sessionId)).toEqual([]);
  const digests = ({ sessionId }) =>
    ws.server.sql("SELECT FROM result_addresses WHERE session_id = $1", [sessionId]);
  expect([(await digests(gate)).length, (await digests(other)).length > 0]).toEqual([0, true]);
  expect(await placesOf(kept, ws, other.sessionId)).toContain("events");
  expect(await requestOf(ws.owner, gate.approved)).toMatchObject({
    input: {},
    redaction: "ERASED",
    answers: [{ decision: "ALLOW", reason: null, answeredBy: { actorUserId: ws.owner.userId } }],
  });
  expect((await ws.owner.get(audit)).items).toMatchObject([{ detail: { tool: "Bash", decision: "allow" } }]);
  expect(await ws.owner.post(`/v1/workspaces/${ws.id}/replay`)).toMatchObject({ total: 3, skipped: 207 });

  expect(await ws.owner.post(`/v1/sessions/${gate.sessionId}/erase`)).toEqual({ receipt_id: null });
  expect((await ws.owner.get("/v1/audit?action=erase_session")).items).toMatchObject([
    { session_id: gate.sessionId },
  ]);
  const verify = countersign(["audit", "verify", "--data", ws.server.dataDir, "--workspace", ws.slug], {
    DATABASE_URL: ws.server.databaseUrl,
  });
  expect(await verify.ended).toMatchObject({ code: 0 });
}, 60_000);

test("a hosted session that is erased while its turn stops loses its messages, commits and folder", async () => {
  const [ws, word] = [await newWorkspace(), newWord()];
  const message = script([bash(`echo a > ${word} && git add -A && git commit -qm ${word}`)], { final: word });
  const { session_id } = await ws.owner.post("/v1/sessions", {
    message,
    profile_id: "claude-coding-local",
    repository_id: "sample-app",
  });
  await turnEnded(ws.owner, session_id);
  await ws.owner.post(`/v1/sessions/${session_id}/messages`, { message: script([bash(`rm ${word}`)]) });
  await openRequests(ws.owner, session_id);
  const folder = join(ws.server.dataDir, "workspaces", session_id);
  expect(existsSync(join(folder, "workspace", word))).toBe(true);

  await control(ws.owner, session_id, "close");
  expect(await erase(ws.owner, session_id)).toBe("200");
  await eventually(() => expect(existsSync(folder)).toBe(false), 20_000);
  expect(await placesOf(word, ws, session_id)).toEqual([]);
  expect(await ws.owner.get(`/v1/sessions/${session_id}/turns/1`)).toMatchObject({
    message: "[Erased.]",
    status: "completed",
  });
}, 60_000);

test("its creator erases a session, and so do owners and admins who cannot see it, but nobody else", async () => {
  const [ws, elsewhere] = [await newWorkspace(), await newWorkspace()];
  const [creator, member, admin] = [await addPerson(ws), await addPerson(ws), await addPerson(ws, "admin")];
  async function ended() {
    const gate = await attach(creator);
    await gate.end();
    return gate.sessionId;
  }
  const id = await ended();
  expect([await erase(member, id), await erase(elsewhere.owner, id)]).toEqual([
    "404 NOT_FOUND",
    "404 NOT_FOUND",
  ]);
  await creator.post(`/v1/sessions/${id}/share`, { scope: "workspace", expected_revision: 0 });
  expect(await erase(member, id)).toBe("403 FORBIDDEN role");
  // The key that lies beside an agent cannot cover that agent's tracks.
  expect(await erase(await creator.key(["sessions:read", "sessions:write"]), id)).toBe("403 FORBIDDEN scope");
  expect([await erase(creator, id), await erase(admin, await ended())]).toEqual(["200", "200"]);

  await ws.owner.graphql(
    `mutation { setOversight(input: { workspaceId: "${ws.id}", oversight: true }) { receiptId } }`,
  );
  const overseen = await ended();
  expect([await erase(creator, overseen), await erase(admin, overseen)]).toEqual([
    "403 FORBIDDEN role",
    "200",
  ]);
});

describe("retention", () => {
  async function age({ server }, sessionId, days) {
    const shift = (table, key, columns) =>
      server.sql(
        `UPDATE ${table} SET ${columns.map((column) => `${column} = ${column} - interval '${days} days'`)} WHERE ${key} = $1`,
        [sessionId],
      );
    await shift("calls", "session_id", ["created_at", "finished_at"]);
    await shift("events", "session_id", ["occurred_at"]);
    await shift("turns", "session_id", ["created_at", "ended_at"]);
    await shift("sessions", "id", ["texts_since"]);
  }

  test("removes old inputs and results, and leaves newer ones, open calls and who allowed what", async () => {
    const [ws, old, recent] = [await newWorkspace(), newWord(), newWord()];
    const gate = await attach(ws.owner);
    async function run(word) {
      await gate.call(word.slice(-6), "Bash", { command: `echo ${word}` });
      await gate.report(word.slice(-6), { content: word });
    }
    await run(old);
    const { request_id } = await gate.risky("approved");
    await allow(ws.owner, gate.sessionId, request_id, { reason: "It is rebuilt" });
    await gate.risky("approved");
    await gate.report("approved", { content: old });
    const open = await gate.risky("open");
    await age(ws, gate.sessionId, 31);
    await run(recent);

    await setPolicy(ws, { retention_days: 30 });
    await eventually(async () => expect(await placesOf(old, ws, gate.sessionId)).toEqual([]));
    expect(await placesOf(recent, ws, gate.sessionId)).toContain("events");
    expect(await requestOf(ws.owner, open.request_id)).toMatchObject({ input: { command: "rm -rf build" } });
    expect(await requestOf(ws.owner, request_id)).toMatchObject({
      input: {},
      redaction: "EXPIRED",
      summary: expect.stringContaining("build"),
      answers: [{ reason: "It is rebuilt", answeredBy: { actorUserId: ws.owner.userId } }],
    });
    expect(await gate.risky("approved")).toMatchObject({ state: "executed", run: false });

    await gate.end();
    await age(ws, gate.sessionId, 31);
    const tokens = () => ws.server.sql("SELECT FROM gate_tokens WHERE session_id = $1", [gate.sessionId]);
    await eventually(async () => expect(await tokens()).toEqual([]));
    expect(await placesOf(recent, ws, gate.sessionId)).toEqual([]);
  });

  test("removes old messages and replies, and the title that was made from one", async () => {
    const [ws, word] = [await newWorkspace(), newWord()];
    const message = script([], { final: word });
    const { session_id } = await ws.owner.post("/v1/sessions", { message, profile_id: "general" });
    await turnEnded(ws.owner, session_id);
    await age(ws, session_id, 2);
    expect(JSON.stringify(await eventsOf(ws.owner, session_id))).toContain(word);
    await setPolicy(ws, { retention_days: 1 });
    await eventually(async () => expect(await placesOf(word, ws, session_id)).toEqual([]));
  });
});
