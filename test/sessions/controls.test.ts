import {
  allow,
  bash,
  control,
  eventually,
  newWorkspace,
  openRequests,
  startScript,
  toolResults,
  turnEnded,
} from "../support";

let owner;
beforeAll(async () => ({ owner } = await newWorkspace()));

test("an interrupt stops the turn that it names, and the next one runs", async () => {
  const id = await startScript(owner, [bash("rm README.md")]);
  const path = `/v1/sessions/${id}`;
  const [{ request_id }] = await openRequests(owner, id);
  await owner.post(`${path}/messages`, { message: "next" });
  expect(await owner.refusal("POST", `${path}/interrupt`, { target_turn_id: "2" })).toBe(
    "409 TURN_NOT_STARTED",
  );
  expect(await owner.refusal("POST", `${path}/interrupt`, { target_turn_id: "9" })).toBe("404 NOT_FOUND");

  const { receipt_id, receipt_status } = await owner.post(`${path}/interrupt`, { target_turn_id: "1" });
  expect(receipt_status).toBe("accepted");
  expect([(await turnEnded(owner, id)).status, (await turnEnded(owner, id, 2)).status]).toEqual([
    "interrupted",
    "completed",
  ]);
  expect(await owner.get(`/v1/receipts/${receipt_id}`)).toMatchObject({
    operation: "interrupt",
    status: "succeeded",
    result: { turn_id: "1", terminal: true, no_op: false },
  });
  await expect(allow(owner, id, request_id)).rejects.toThrow("REQUEST_STALE");
  const late = await owner.post(`${path}/interrupt`, { target_turn_id: "1" });
  expect((await owner.get(`/v1/receipts/${late.receipt_id}`)).result.no_op).toBe(true);
});

test("a paused session takes answers but no messages, and goes on when it is resumed", async () => {
  const id = await startScript(owner, [bash("rm README.md")]);
  const path = `/v1/sessions/${id}`;
  const [{ request_id }] = await openRequests(owner, id);
  expect(await owner.refusal("POST", `${path}/resume`, { expected_revision: 0 })).toBe("409 REQUEST_STALE");
  await control(owner, id, "pause");
  expect(await owner.refusal("POST", `${path}/resume`, { expected_revision: 0 })).toBe(
    "409 REVISION_CONFLICT",
  );
  expect(await owner.refusal("POST", `${path}/messages`, { message: "hi" })).toBe("409 SESSION_PAUSED");
  await allow(owner, id, request_id);
  expect(
    (await owner.graphql(`query ($id: ID!) { request(id: $id) { state } }`, { id: request_id })).request
      .state,
  ).toBe("APPROVED");
  await control(owner, id, "resume");
  expect(await toolResults(owner, id)).toMatchObject([{ state: "executed" }]);
});

test("an ended session stays readable, and takes nothing more", async () => {
  const id = await startScript(owner, []);
  const path = `/v1/sessions/${id}`;
  await turnEnded(owner, id);
  expect(await control(owner, id, "terminate")).toMatchObject({ external_effects_reverted: false });
  expect(await owner.refusal("POST", `${path}/messages`, { message: "hi" })).toBe("409 SESSION_STOPPED");
  await expect(control(owner, id, "resume")).rejects.toThrow("SESSION_STOPPED");
  await control(owner, id, "close");
  expect(await owner.refusal("POST", `${path}/messages`, { message: "hi" })).toBe("409 SESSION_CLOSED");
  expect(await owner.get(path)).toMatchObject({ admission_state: "closed", revision: 2 });
});

test("a control needs its scope, before anything else is looked at", async () => {
  const key = await owner.key(["sessions:read", "sessions:write"]);
  expect(await key.refusal("POST", "/v1/sessions/nonesuch/pause", "{")).toBe("403 FORBIDDEN scope");
});

test("permission_wait shortens a request's life, and never lengthens it", async () => {
  const waiting = (expire_after_seconds) =>
    startScript(owner, [bash("rm README.md")], { permission_wait: { expire_after_seconds } });
  const [long] = await openRequests(owner, await waiting(5000));
  expect(Date.parse(long.expires_at) - Date.parse(long.created_at)).toBe(600_000);
  const id = await waiting(1);
  expect(await toolResults(owner, id)).toMatchObject([
    { is_error: true, content: expect.stringContaining("expired") },
  ]);
  await eventually(async () => expect((await owner.get(`/v1/sessions/${id}`)).status).toBe("idle"));
});
