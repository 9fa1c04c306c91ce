import { createHash } from "node:crypto";
import { addPerson, allow, attach, deny, eventually, newWorkspace, openRequests } from "../support";

const TASK = { title: "Renew domain", assignee: { name: "Sam" }, due: "Friday" };

async function tracker(policy?) {
  const ws = await newWorkspace();
  await ws.owner.put("/v1/tools/list_tasks", { operation: "read" });
  await ws.owner.put("/v1/tools/create_task", {
    operation: "create",
    summary_template: "Create task '{title}' for {assignee.name}, due {due}",
    link_path: "/task/url",
  });
  const setPolicy = (body) => ws.owner.patch(`/v1/workspaces/${ws.id}/permission-policy`, body);
  if (policy) await setPolicy(policy);
  const gate = await attach(ws.owner);
  return {
    ...ws,
    gate,
    setPolicy,
    create: (id = "task", more?, input = TASK) => gate.call(id, "create_task", input, more),
  };
}

test("a read runs silently, and a write asks in plain English and then links to what it made", async () => {
  const { owner, gate, create } = await tracker();
  expect((await gate.call("list", "list_tasks", {})).run).toBe(true);
  const { request_id } = await create();
  expect(await openRequests(owner, gate.sessionId)).toMatchObject([
    {
      kind: "permission",
      state: "waiting",
      summary: "Create task 'Renew domain' for Sam, due Friday",
      input: TASK,
      auto_approve_at: null,
    },
  ]);
  await allow(owner, gate.sessionId, request_id);
  await create();
  await gate.report("task", { content: JSON.stringify({ task: { url: "https://tasks.example/7" } }) });
  const events = await owner.events(gate.sessionId);
  expect((await events.next(({ data }) => data.state === "executed")).data).toMatchObject({
    request_id,
    link: "https://tasks.example/7",
  });
  expect(await owner.get("/v1/usage/achievements?scope=me&since=2020-01-01T00:00:00Z")).toMatchObject({
    achievement_count: 1,
    recent: [
      {
        session_id: gate.sessionId,
        title: "Create task 'Renew domain' for Sam, due Friday",
        link: "https://tasks.example/7",
      },
    ],
  });
});

test("a summary stays one honest line, whatever the input holds", async () => {
  const { owner, gate, create } = await tracker();
  await create("task", {}, { title: `a\n\u202Eb {due} ${"x".repeat(500)}`, assignee: null });
  const [{ summary }] = await openRequests(owner, gate.sessionId);
  expect(summary).toMatch(
    /^Create task 'a\\n\\u\{202E\}b \{due\} x+…x+' for \(not given\), due \(not given\)$/,
  );
});

test("the audit log has each step of a call, and its input only for a reader who sees the session", async () => {
  const ws = await tracker();
  const { owner, gate, create } = ws;
  await allow(owner, gate.sessionId, (await create()).request_id);
  await create();
  await gate.report("task");
  const path = `/v1/audit?session_id=${gate.sessionId}&order=oldest_first`;
  const items = await eventually(async () => {
    const page = await owner.get(path);
    expect(page.items.map(({ action }) => action)).toEqual([
      "attach_session",
      "call_verdict",
      "call_approved",
      "answer",
      "call_started",
      "call_executed",
    ]);
    return page.items;
  });
  const { actor, detail, call } = items[2];
  expect(actor.actor_user_id).toBe(owner.userId);
  const canonical = `["create_task",{"assignee":{"name":"Sam"},"due":"Friday","title":"Renew domain"}]`;
  expect(detail.input_digest).toBe(
    createHash("sha256")
      .update(call.input_salt + canonical)
      .digest("hex"),
  );

  const unseen = await (await addPerson(ws, "admin")).get(path);
  expect(unseen.items).toHaveLength(items.length);
  expect(JSON.stringify(unseen)).not.toMatch(new RegExp(`Renew|${call.input_salt}`));
});

describe("under auto_approve", () => {
  test("a declared write proceeds after its countdown, as approved by the policy, and nothing else does", async () => {
    const { owner, gate, create } = await tracker({ writes: "auto_approve", countdown_seconds: 1 });
    await Promise.all([gate.risky(), gate.call("other", "undeclared", {})]);
    const { request_id, run } = await create("task", { wait_seconds: 20 });
    expect(run).toBe(true);
    const { request } = await owner.graphql(
      `query ($id: ID!) { request(id: $id) { createdAt answers { createdAt answeredBy { principal { kind } } } } }`,
      { id: request_id },
    );
    expect(request.answers).toMatchObject([{ answeredBy: { principal: { kind: "POLICY" } } }]);
    expect(Date.parse(request.answers[0].createdAt) - Date.parse(request.createdAt)).toBeGreaterThanOrEqual(
      1000,
    );
    expect(await openRequests(owner, gate.sessionId, 2)).toMatchObject(
      Array(2).fill({ auto_approve_at: null }),
    );
  });

  test("Approve Now skips the wait, and Cancel is a denial", async () => {
    const { owner, gate, create } = await tracker({ writes: "auto_approve", countdown_seconds: 300 });
    const [now, cancel] = [await create("now"), await create("cancel")];
    expect(await openRequests(owner, gate.sessionId, 2)).toMatchObject(
      Array(2).fill({ auto_approve_at: expect.any(String) }),
    );
    await allow(owner, gate.sessionId, now.request_id);
    await deny(owner, gate.sessionId, cancel.request_id);
    expect([await create("now"), await create("cancel")]).toMatchObject([
      { run: true },
      { state: "denied", cause: "person" },
    ]);
  });

  test("a countdown does not proceed once its tool is no longer declared", async () => {
    const { server, owner, gate, create } = await tracker({ writes: "auto_approve", countdown_seconds: 300 });
    const { request_id } = await create();
    await owner.delete("/v1/tools/create_task");
    await server.reachDeadline(request_id, "auto_approve_at");
    await eventually(async () =>
      expect(await openRequests(owner, gate.sessionId)).toMatchObject([{ auto_approve_at: null }]),
    );
    expect((await create()).state).toBe("pending");
  });

  test("a countdown does not proceed after the policy went back to ask", async () => {
    const { server, owner, gate, create, setPolicy } = await tracker({
      writes: "auto_approve",
      countdown_seconds: 300,
    });
    const inbox = owner.subscribe(
      `subscription { pendingRequestEvents { change request { autoApproveAt } } }`,
    );
    const { request_id } = await create();
    await inbox.next(({ change }) => change === "OPENED");
    await setPolicy({ writes: "ask" });
    expect(await inbox.next(({ change }) => change !== "SYNCED")).toEqual({
      change: "UPDATED",
      request: { autoApproveAt: null },
    });
    await server.reachDeadline(request_id, "auto_approve_at");
    expect((await create()).state).toBe("pending");
    await setPolicy({ writes: "auto_approve" });
    expect((await create()).state).toBe("pending");
    await openRequests(owner, gate.sessionId);
  });
});

test("under read_only no write raises a card, and write tools are not offered", async () => {
  const { owner, gate, create } = await tracker({ writes: "read_only" });
  await owner.put("/v1/tools/mcp__tasks__list", { operation: "read" });
  expect([await create(), await gate.risky()]).toMatchObject(
    Array(2).fill({ state: "denied", cause: "policy" }),
  );
  expect((await gate.call("list", "list_tasks", {})).run).toBe(true);
  const tools = [{ name: "list" }, { name: "wipe", annotations: { readOnlyHint: true } }];
  expect(await gate.api.post("/gate/tools", { server: "tasks", tools })).toEqual({ offered: ["list"] });
  await openRequests(owner, gate.sessionId, 0);
});
