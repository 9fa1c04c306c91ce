import {
  allow,
  bash,
  deny,
  eventually,
  newWorkspace,
  openRequests,
  script,
  startScript,
  toolResults,
  turnEnded,
} from "../support";

const RESULTS = `subscription ($id: ID!, $after: String) { sessionEvents(sessionId: $id, after: $after, types: [TOOL_RESULT]) {
  cursor ... on ToolResultEvent { isError content } } }`;
const INBOX = `subscription { pendingRequestEvents { change request { id summary answerable session { id agent { name } } } } }`;

let owner;
beforeAll(async () => ({ owner } = await newWorkspace()));

test("a tool that the profile blocks raises no request, and the model is told so", async () => {
  const id = await startScript(owner, [{ tool: "WebFetch", input: { url: "https://example.com" } }]);
  expect(await toolResults(owner, id)).toMatchObject([
    {
      is_error: true,
      content:
        "<tool_use_error>Error: No such tool available: WebFetch. WebFetch is disabled for this session, in subagents as well as here.</tool_use_error>",
    },
  ]);
  expect(await turnEnded(owner, id)).toMatchObject({
    status: "completed",
    result: { type: "result", subtype: "success", result: "done" },
  });
});

test("a risky command waits, shows in the inbox, and runs once when it is allowed", async () => {
  const inbox = owner.subscribe(INBOX);
  await inbox.next(({ change }) => change === "SYNCED");
  const id = await startScript(owner, [bash("rm README.md"), bash("ls")]);
  const results = owner.subscribe(RESULTS, { id });

  const { change, request } = await inbox.next();
  expect({ change, ...request }).toMatchObject({
    change: "OPENED",
    summary: "Run `rm README.md`",
    answerable: true,
    session: { id, agent: null },
  });
  expect(await owner.get(`/v1/sessions/${id}`)).toMatchObject({
    status: "needs_input",
    pending_request_count: 1,
  });
  expect((await owner.get(`/v1/sessions/${id}/turns/1`)).status).toBe("needs_input");
  expect(results.items).toEqual([]);

  const { receipt_id } = await allow(owner, id, request.id);
  expect(await inbox.next()).toMatchObject({
    change: "CLOSED",
    request: { id: request.id, answerable: false },
  });
  const removed = await results.next();
  expect(removed.isError).toBe(false);
  const listed = await results.next();
  expect(listed.content).not.toContain("README.md");
  expect((await owner.get(`/v1/receipts/${receipt_id}`)).status).toBe("succeeded");
  expect(await owner.subscribe(RESULTS, { id, after: removed.cursor }).next()).toEqual(listed);
});

test("a denied command does not run, and the model gets the reason", async () => {
  const id = await startScript(owner, [bash("rm README.md"), bash("ls")]);
  const [{ request_id }] = await openRequests(owner, id);
  await deny(owner, id, request_id, "We still need it.");
  const [denied, listed] = await toolResults(owner, id);
  expect(denied).toMatchObject({ is_error: true, content: "Denied by The Owner: We still need it." });
  expect(listed.content).toContain("README.md");
});

test("server-sent events are gapless, in order, and resume after an id", async () => {
  const id = await startScript(owner, [bash("rm README.md")]);
  const events = await owner.events(id);
  const question = await events.next(({ event }) => event === "question");
  expect(question).toMatchObject({ schema_version: 1, session_id: id, turn_id: "1", attempt_id: "att_01" });
  await allow(owner, id, question.data.request_id);
  await events.next(({ data }) => data.phase === "idle");

  expect(events.items.map(({ event, data }) => [event, data.phase ?? data.state].join(" ").trim())).toEqual([
    ...["status queued", "status running", "system", "tool_use", "question", "status needs_input"],
    ...[
      "call_state approved",
      "status running",
      "call_state started",
      "call_state executed",
      "tool_result executed",
    ],
    ...["assistant", "result", "status idle"],
  ]);
  expect(events.items.map((event) => parseInt(event.id.slice(3), 36))).toEqual(
    events.items.map((_, place) => place + 1),
  );
  const resumed = await owner.events(id, { "last-event-id": question.id });
  expect((await resumed.next()).data.phase).toBe("needs_input");
  for (const cursor of ["7", "ev_", "ev_zzzz"]) {
    const { body } = await owner.send("GET", `/v1/sessions/${id}/events`, undefined, {
      "last-event-id": cursor,
    });
    expect(body.error).toMatchObject({
      code: "BAD_REQUEST",
      details: { issues: [{ path: "Last-Event-ID" }] },
    });
  }
});

test("turns run one at a time and in order, and a script that is sent twice runs twice", async () => {
  const steps = [bash("echo again >> log.txt"), bash("wc -l < log.txt")];
  const id = await startScript(owner, steps);
  expect(await owner.post(`/v1/sessions/${id}/messages`, { message: script(steps) })).toMatchObject({
    turn_id: "2",
  });
  expect((await toolResults(owner, id, 2))[1].content.trim()).toBe("2");
  await eventually(async () => expect((await owner.get(`/v1/sessions/${id}`)).status).toBe("idle"));
  const { items } = await owner.get(`/v1/sessions/${id}/turns`);
  expect(items).toMatchObject([
    { turn_id: "1", status: "completed" },
    { turn_id: "2", status: "completed", channel: "web" },
  ]);
  expect(items[1].started_at >= items[0].ended_at).toBe(true);
});

test("an idempotency key starts one session, however many requests carry it", async () => {
  const start = (message) =>
    owner.send("POST", "/v1/sessions", { profile_id: "general", message }, { "idempotency-key": "once" });
  const [first, ...repeats] = await Promise.all([1, 2, 3, 4].map(() => start("hello")));
  await turnEnded(owner, first.body.session_id);
  for (const repeat of [...repeats, await start("hello")])
    expect([repeat.status, repeat.body]).toEqual([201, first.body]);
  expect((await start("goodbye")).body.error.code).toBe("IDEMPOTENCY_CONFLICT");
  expect(
    await owner.refusal(
      "POST",
      "/v1/sessions",
      { profile_id: "general", message: "hi" },
      { "idempotency-key": null },
    ),
  ).toBe("400 BAD_REQUEST");
});

test("a session takes 20 queued messages and no more", async () => {
  const id = await startScript(owner, [bash("rm README.md")]);
  await openRequests(owner, id);
  const send = () => owner.refusal("POST", `/v1/sessions/${id}/messages`, { message: "more" });
  const answers = await Promise.all(Array.from({ length: 21 }, send));
  expect(answers.sort()).toEqual([...Array(20).fill("202"), "429 RATE_LIMITED"]);
  expect((await owner.get(`/v1/sessions/${id}`)).queued_turn_count).toBe(20);
});

test("a write that fails halfway leaves nothing behind", async () => {
  const before = await owner.get("/v1/sessions/counts");
  const body = { profile_id: "general", title: "Half made", message: "a\u0000b" };
  expect((await owner.send("POST", "/v1/sessions", body)).body.error.message).toContain("NUL");
  expect((await owner.get("/v1/sessions/counts")).total).toBe(before.total);
});

test.each([
  [{ message: "hi" }, "400 BAD_REQUEST"],
  [{ message: " \n", profile_id: "general" }, "400 BAD_REQUEST"],
  [{ message: "hi", profile_id: "general", permission_mode: "auto" }, "400 BAD_REQUEST"],
  [{ message: "é".repeat(16_385), profile_id: "general" }, "413 PAYLOAD_TOO_LARGE"],
  [{ message: "hi", profile_id: "nonesuch" }, "422 UNSUPPORTED_CAPABILITY"],
  [{ message: "hi", profile_id: "general", model: "nonesuch" }, "422 UNSUPPORTED_CAPABILITY"],
  [{ message: "hi", profile_id: "general", repository_id: "sample-app" }, "422 UNSUPPORTED_CAPABILITY"],
  [{ message: "hi", agent_release_id: "sha256:00" }, "404 NOT_FOUND"],
])("a session that cannot start is refused (%#)", async (body, refusal) => {
  expect((await owner.refusal("POST", "/v1/sessions", body)).startsWith(refusal)).toBe(true);
});
