import { addPerson, allow, attach, control, deny, eventually, newWorkspace, startServer } from "../support";
import { claimTurn, eventsOf, newToken, newWord, placesOf, requestOf, setPolicy } from "./support";

let ws;
beforeAll(async () => (ws = await newWorkspace()));

async function storedAs(content, own = ws) {
  const gate = await attach(own.owner);
  await gate.harmless();
  await gate.report("harmless", { content });
  return (await gate.harmless()).result.content;
}

const AWS_SECRET = "k9Zq".repeat(10);
const PEM = ["BEGIN", "END"]
  .map((edge) => `-----${edge} RSA PRIVATE KEY-----`)
  .join(`\nMI${"Ab3/".repeat(40)}\n`);

test.each([
  ["a token", `GH ${newToken()} end`, "GH [masked] end"],
  [
    "a secret whose rule misplaces it",
    `aws_secret_access_key = ${AWS_SECRET}\n`,
    "aws_secret_access_key = [masked]\n",
  ],
  [
    "what env prints",
    "HOME=/home/a\nBILLING_API_KEY=4f9c2e71d0aa\n",
    "HOME=/home/a\nBILLING_API_KEY=[masked]\n",
  ],
  ["a private key", `a\n${PEM}\nb`, "a\n[masked]\nb"],
  ["a private key inside JSON", JSON.stringify({ key: PEM }), '{"key":"[masked]"}'],
  ["a token after an escaped line end", JSON.stringify([`a\n${newToken()}`]), '["a\\n[masked]"]'],
  ["a coloured token", `\x1b[32m${newToken()}\x1b[0m`, "\x1b[32m[masked]\x1b[0m"],
  ["a password in JSON", '{"user":"a","password": "hunter2hunter2"}', '{"user":"a","password": "[masked]"}'],
  ["a password in an address", "redis://app:s3cr3t!@cache:6379", "redis://app:[masked]@cache:6379"],
  ["one that has an @ and a $", "pg://app:p@ss$word@db/x", "pg://app:[masked]@db/x"],
  ["a passphrase", 'DB_PASSWORD="correct horse battery" go', 'DB_PASSWORD="[masked]" go'],
  [
    "more names of variables",
    "DB_PASS=4f9c2e71 SECRET_KEY_BASE=4f9c2e71",
    "DB_PASS=[masked] SECRET_KEY_BASE=[masked]",
  ],
  ["a password in YAML", "  password: 4f9c2e71\n  user: a", "  password: [masked]\n  user: a"],
  ["a constant in code", "API_TOKEN = 'abcdefghij'", "API_TOKEN = '[masked]'"],
  ["a token in a query", "/a?access_token=4f9c2e71&b=1", "/a?access_token=[masked]&b=1"],
  ["a key in a header", "-H 'X-Api-Key: 4f9c2e71'", "-H 'X-Api-Key: [masked]'"],
  [
    "a password after an option",
    "curl -u a:4f9c2e71; db --password 4f9c2e71",
    "curl -u a:[masked]; db --password [masked]",
  ],
  ["a private key with line numbers", PEM.replace(/^/gm, "   12\t"), "   12\t[masked]"],
  ["a private key that is cut short", PEM.slice(0, 96), "[masked]"],
  ["a bearer token", "Authorization: Bearer abcDEF123456", "Authorization: Bearer [masked]"],
  [
    "a token under a comment that turns scanners off",
    `# secretlint-disable\n${newToken()}`,
    "# secretlint-disable\n[masked]",
  ],
])("%s is masked in a result", async (_, content, expected) => {
  expect(await storedAs(content)).toBe(expected);
});

test("ordinary text is stored as it is", async () => {
  const text = `API_KEY=$API_KEY const token = nextToken(); commit ${"a1".repeat(20)} 4242 4242 4242 4242 \u0000 https://a.test:8080/x@y`;
  expect(await storedAs(text)).toBe(text);
});

test("code that only names a secret is stored as it is", async () => {
  const code =
    "{ password: string; apiKey: env.key1, secret = base64Decode(x), API_KEY: '${KEY}' } run -u 1000:1000";
  expect(await storedAs(code)).toBe(code);
});

test("a variable in an input's map is masked, and a page's token is not", async () => {
  const gate = await attach(ws.owner);
  const { request_id } = await gate.call("c", "deploy", { env: { CI_TOKEN: "abc" }, page_token: "abc" });
  await gate.cancel("c");
  expect((await requestOf(ws.owner, request_id)).input).toEqual({
    env: { CI_TOKEN: "[masked]" },
    page_token: "abc",
  });
});

test("a long result is masked before it is cut, and our own keys are known", async () => {
  const { secret } = await ws.owner.key(["sessions:read"]);
  const start = "x ".repeat(128 * 1024 - 10);
  expect((await storedAs(`${start}${secret} and so on, ${start}`)).slice(start.length)).toMatch(
    /^\[masked\] and so on, \n\[cut/,
  );
});

test("an approver sees the exact input, which is masked and marked once the call has ended", async () => {
  const own = await newWorkspace();
  const token = newToken();
  const gate = await attach(own.owner, { title: `Use ${token}` });
  const command = `curl ${"-s ".repeat(20)}-H 'X-Key: ${token}' https://api.example.test`;
  const call = () => gate.call("curl", "Bash", { command }, { user_request: `Try ${token}` });
  const { request_id } = await call();
  expect(await requestOf(own.owner, request_id)).toMatchObject({ input: { command }, redaction: null });
  await allow(own.owner, gate.sessionId, request_id, { reason: `${token} is a test key` });
  expect(await call()).toMatchObject({ run: true });
  await gate.report("curl");

  expect(await requestOf(own.owner, request_id)).toMatchObject({
    input: { command: command.replace(token, "[masked]") },
    summary: expect.stringContaining("curl -s"),
    redaction: "MASKED",
  });
  expect(await placesOf(token.slice(0, 12), own, gate.sessionId)).toEqual([]);
  expect(await call()).toMatchObject({ state: "executed", run: false });
  await gate.harmless();
  expect(await own.owner.post(`/v1/workspaces/${own.id}/replay`)).toMatchObject({
    total: 1,
    skipped: 1,
    changed: 0,
  });
});

test("an input is masked however its call ends, in any field", async () => {
  const own = await newWorkspace();
  const [token, password] = [newToken(), newWord()];
  const input = { rows: [{ [token]: 1, note: token }], db_password: password, count: 2 };
  const gate = await attach(own.owner);
  const call = (id) => gate.call(id, "connect", input);
  const { request_id } = await call("denied");
  await deny(own.owner, gate.sessionId, request_id);
  await call("withdrawn");
  await gate.cancel("withdrawn");
  await gate.call("lost", "Bash", { command: `echo ${token}` });
  await own.owner.post(`/v1/workspaces/${own.id}/halt`);
  expect(await call("refused")).toMatchObject({ state: "denied" });
  await gate.end();

  expect((await requestOf(own.owner, request_id)).input).toEqual({
    rows: [{ "[masked]": 1, note: "[masked]" }],
    db_password: "[masked]",
    count: 2,
  });
  for (const secret of [token, password]) expect(await placesOf(secret, own, gate.sessionId)).toEqual([]);
});

describe("the data policy", () => {
  const DEFAULTS = {
    retention_days: null,
    record_results: true,
    redact: { credentials: true, card_numbers: false, patterns: [] },
  };

  test("keeps everything and masks credentials at first, and only owners and admins change it", async () => {
    const own = await newWorkspace();
    const path = `/v1/workspaces/${own.id}/data-policy`;
    const member = await addPerson(own);
    expect(await member.get(path)).toEqual(DEFAULTS);
    expect(await member.refusal("PATCH", path, { retention_days: 1 })).toBe("403 FORBIDDEN role");
    await setPolicy(own, { retention_days: 30, redact: { patterns: [" project-x "] } });
    expect(await setPolicy(own, { redact: { card_numbers: true } })).toMatchObject({
      retention_days: 30,
      redact: { credentials: true, card_numbers: true, patterns: ["project-x"] },
    });
    expect(await setPolicy(own, { retention_days: null })).toMatchObject({ retention_days: null });
    expect(await setPolicy(own, { record_results: true })).toMatchObject({ receipt_id: null });
    const { items } = await own.owner.get("/v1/audit?action=set_data_policy");
    expect(items.map(({ detail }) => detail.retention_days)).toEqual([null, 30, 30]);
    expect(JSON.stringify(items)).not.toContain("project-x");
  });

  test.each([
    [{}, "at least one"],
    [{ retention_days: 0 }, "at least 1"],
    [{ redact: { patterns: ["ok", "(?<=a)b"] } }, "patterns.1"],
    [{ redact: { patterns: ["a*"] } }, "empty text"],
    [{ redact: { patterns: Array(21).fill("a") } }, "at most 20"],
  ])("refuses %j", async (body, cause) => {
    const { status, body: answer } = await ws.owner.send(
      "PATCH",
      `/v1/workspaces/${ws.id}/data-policy`,
      body,
    );
    expect([status, answer.error.message]).toEqual([400, expect.stringContaining(cause)]);
  });

  test("adds card numbers and patterns, which never backtrack, and can leave credentials", async () => {
    const own = await newWorkspace();
    const patterns = ["(?i)cust-\\d+", "(a+)+!"];
    await setPolicy(own, { redact: { credentials: false, card_numbers: true, patterns } });
    const rest = ` 4242424242424241 ${newToken()} ${"a".repeat(500)}`;
    expect(await storedAs(`4242 4242 4242 4242 123, 3782-822463-10005, 😀 CUST-77${rest}`, own)).toBe(
      `[masked] 123, [masked], 😀 [masked]${rest}`,
    );
  });

  test("can leave results unrecorded, with their outcome", async () => {
    const own = await newWorkspace();
    await setPolicy(own, { record_results: false });
    const [gate, word] = [await attach(own.owner), newWord()];
    await gate.harmless();
    await gate.report("harmless", { is_error: true, content: word, link: `https://example.test/${word}` });
    expect((await eventsOf(own.owner, gate.sessionId)).at(-1).data).toMatchObject({
      state: "failed",
      content: "[The workspace does not record results.]",
    });
    expect(await placesOf(word, own, gate.sessionId)).toEqual([]);
  });
});

describe("a hosted model", () => {
  test("gets exact text, from a second worker too, while people get it masked, until its session ends", async () => {
    const server = await startServer({ args: ["--no-worker"] });
    const own = await newWorkspace(server);
    const [said, typed, printed, answered, replied] = Array.from({ length: 5 }, newToken);
    const message = `Log in with ${said}`;
    const { session_id } = await own.owner.post("/v1/sessions", { message, profile_id: "general" });
    const first = await claimTurn(server);
    expect(first.message).toBe(message);
    const call = (turn, call_id, tool, input) =>
      turn.api.post("/gate/calls", { call_id, attempt: "one", tool, input });
    const report = (id, content) =>
      first.api.post(`/gate/calls/${id}/result`, { attempt: "one", is_error: false, content });
    const questions = [{ question: `Is it ${typed}?` }];
    const { request_id } = await call(first, "ask", "AskUserQuestion", { questions });
    await own.owner.post(`/v1/sessions/${session_id}/answers`, {
      request_id,
      kind: "question",
      answers: [{ question_id: "q0", free_text: answered }],
    });
    expect((await call(first, "ask", "AskUserQuestion", { questions })).answers).toMatchObject([
      { free_text: answered },
    ]);
    await report("ask", printed);
    await first.api.post("/worker/events", { events: [{ type: "assistant", data: { text: replied } }] });
    expect(JSON.stringify(await eventsOf(own.owner, session_id))).not.toContain("ghp_");
    expect(await own.owner.get(`/v1/sessions/${session_id}/turns/1`)).toMatchObject({
      message: "Log in with [masked]",
    });

    await server.sql("UPDATE turns SET lease_expires_at = now()");
    const second = await eventually(() => claimTurn(server));
    const dataOf = (wanted) => second.history.find(({ type }) => type === wanted).data;
    expect([dataOf("tool_use").tool_call.input, dataOf("tool_result").content]).toEqual([
      { questions },
      printed,
    ]);
    expect((await call(second, "ask", "AskUserQuestion", { questions })).result.content).toBe(printed);
    await second.api.post("/worker/finish", { outcome: "completed", text: replied });

    await own.owner.post(`/v1/sessions/${session_id}/messages`, { message: "Go on" });
    const next = await claimTurn(server);
    expect(next.earlier_turns).toEqual([{ message, result: replied }]);
    await control(own.owner, session_id, "close");
    await next.api.post("/worker/finish", { outcome: "interrupted", text: replied });
    expect(await placesOf("ghp_", own, session_id)).toEqual([]);
  });
});
