import { once } from "node:events";
import { get } from "node:http";
import { Api, attach, eventually, newWorkspace, startServer } from "../support";
import { EVENTS, INBOX, metric, rawSocket, STACK_TRACE } from "./support";

let server, owner;
beforeAll(async () => {
  server = await startServer({
    args: ["--no-worker"],
    env: {
      RATE_LIMIT_PER_SECOND: "10",
      MAX_SOCKETS: "3",
      MAX_SUBSCRIPTIONS: "2",
      STALLED_SUBSCRIBER_SECONDS: "2",
      NODE_OPTIONS: "--max-old-space-size=300",
      TRUSTED_PROXIES: "127.0.0.1, 10.0.0.0/8",
    },
  });
  ({ owner } = await newWorkspace(server));
});

const newKey = () => owner.key(["sessions:read", "sessions:write"]);
const hits = async (limit) => (await metric(server, `countersign_limits_hit_total{limit="${limit}"}`)) ?? 0;
const until = (sample, value) => eventually(async () => expect(await metric(server, sample)).toBe(value));

/** Sends until the first refusal for rate, and gives it with the number that passed before. */
async function exhaust(send) {
  for (let passed = 0; passed < 1000; passed += 20) {
    const answers = await Promise.all(Array.from({ length: 20 }, send));
    const refused = answers.filter(({ status }) => status === 429);
    if (refused.length > 0) return { ...refused[0], passed: passed + 20 - refused.length };
  }
  throw new Error("The rate was never limited.");
}

describe("the request rate", () => {
  test("past a burst of five seconds, a credential gets 429 with Retry-After, and others go on", async () => {
    const [busy, other] = [await newKey(), await newKey()];
    const { passed, body, headers } = await exhaust(() => busy.send("GET", "/v1"));
    expect(passed).toBeGreaterThanOrEqual(50);
    expect(body.error).toMatchObject({ code: "RATE_LIMITED", retryable: true });
    expect(headers.get("retry-after")).toBe("1");
    expect(await other.refusal("GET", "/v1")).toBe("200");
    await eventually(async () => expect(await busy.refusal("GET", "/v1")).toBe("200"));
  });

  test("made-up credentials share their address's allowance, as a trusted proxy names it", async () => {
    const from = (address) => ({ "x-forwarded-for": address });
    const guess = (address) =>
      Api.bearer(server.url, `csk_${Math.random()}`).send("GET", "/v1", undefined, from(address));
    await exhaust(() => guess("192.0.2.1"));
    expect((await guess("192.0.2.2")).status).toBe(401);
    expect((await fetch(`${server.url}/readyz`, { headers: from("192.0.2.1") })).status).toBe(200);
  });

  test("operations on a WebSocket count too", async () => {
    const { start, messages, socket } = await rawSocket(await newKey());
    for (let n = 0; n < 100; n++) start(String(n), "{ __typename }");
    await eventually(() =>
      expect(messages.find(({ type }) => type === "error").payload[0].extensions.code).toBe("RATE_LIMITED"),
    );
    socket.close();
  });
});

test("a socket past the limit is closed with the reason, and there is room again when one leaves", async () => {
  await until("countersign_open_sockets", 0);
  const key = await newKey();
  const open = [await rawSocket(key), await rawSocket(key), await rawSocket(key)];
  expect(await (await rawSocket(key)).closed).toEqual({
    code: 1013,
    reason: "This server holds at most 3 WebSockets.",
  });
  for (const { socket } of open) socket.close();
  await until("countersign_open_sockets", 0);
  const again = await rawSocket(key);
  expect(again.messages).toEqual([{ type: "connection_ack" }]);
  again.socket.close();
});

test("subscriptions and event streams share a caller's limit, and each frees its place as it ends", async () => {
  const key = await newKey();
  const { sessionId } = await attach(key);
  const { start, send, messages, socket } = await rawSocket(key);
  start("inbox", INBOX);
  const events = await key.events(sessionId);
  await until("countersign_open_subscriptions", 2);

  await expect(key.events(sessionId)).rejects.toThrow(/429.*may have 2 subscriptions/);
  start("third", INBOX);
  await eventually(() =>
    expect(messages.find(({ id }) => id === "third").payload.errors[0].extensions.code).toBe("RATE_LIMITED"),
  );

  send({ id: "inbox", type: "complete" });
  events.close();
  await until("countersign_open_subscriptions", 0);
  start("unknown", EVENTS, { id: crypto.randomUUID() });
  start("inbox again", INBOX);
  await eventually(() => expect(messages).toContainEqual({ id: "unknown", type: "complete" }));
  socket.terminate();
  await until("countersign_open_subscriptions", 0);
});

describe("a subscriber that stops reading", () => {
  let key, sessionId;

  // More than the kernel's buffers hold on both sides.
  beforeAll(async () => {
    key = await newKey();
    const gate = await attach(key);
    sessionId = gate.sessionId;
    for (let n = 0; n < 48; n++) {
      await gate.harmless(`call-${n}`);
      await gate.report(`call-${n}`, { content: "x".repeat(250_000) });
    }
  });

  test("is dropped on graphql-ws, though it sends pongs, while one that reads stays", async () => {
    const before = await hits("stalled_subscriber");
    const [stalled, reader] = [await rawSocket(key), await rawSocket(key)];
    stalled.socket.pause();
    stalled.start("1", EVENTS, { id: sessionId });
    const pongs = setInterval(() => stalled.socket.pong(), 100);
    stalled.socket.on("error", () => {});
    await eventually(async () => expect(await hits("stalled_subscriber")).toBe(before + 1)).finally(() =>
      clearInterval(pongs),
    );
    await until("countersign_open_subscriptions", 0);

    reader.start("1", "{ __typename }");
    await eventually(() => expect(reader.messages).toContainEqual({ id: "1", type: "complete" }));
    reader.socket.close();
  });

  test("is dropped on SSE, and 24 of them fit in a heap that could not hold their events", async () => {
    const before = await hits("stalled_subscriber");
    const keys = await Promise.all(Array.from({ length: 24 }, newKey));
    const opened = await Promise.all(
      keys.map(({ headers }) =>
        once(get(`${server.url}/v1/sessions/${sessionId}/events`, { headers }), "response"),
      ),
    );
    await eventually(async () => expect(await hits("stalled_subscriber")).toBe(before + keys.length));
    await until("countersign_open_subscriptions", 0);
    for (const [response] of opened) await expect(response.toArray()).rejects.toThrow("aborted");
    expect(server.output()).not.toMatch(STACK_TRACE);
  });

  test("gets every event when it comes back", async () => {
    const events = await key.events(sessionId);
    await events.next(({ data }) => data.tool_use_id === "call-47" && data.content);
    expect(events.items.map(({ id }) => id)).toEqual(
      events.items.map((_, n) => `ev_${(n + 1).toString(36)}`),
    );
    expect(events.items.filter(({ event }) => event === "tool_result")).toHaveLength(48);
    events.close();
  });
});

test("a caller's costly requests wait while another agent works, and their small ones do not", async () => {
  const { owner } = await newWorkspace(server);
  const [costly, other] = [await attach(owner), await attach(owner)];
  const input = { rows: Array(400_000).fill(0) };
  await costly.call("first", "append", input);
  await other.harmless();
  const before = await hits("fair_share");
  const waiting = fetch(`${server.url}/gate/calls`, {
    method: "POST",
    headers: costly.api.headers,
    body: JSON.stringify({ call_id: "second", attempt: "one", tool: "append", input }),
  });
  await until('countersign_limits_hit_total{limit="fair_share"}', before + 1);
  expect(await costly.harmless()).toMatchObject({ run: true });
  expect(await other.call("own", "append", input)).toMatchObject({ state: "pending" });
  expect(await hits("fair_share")).toBe(before + 1);
  expect(await (await waiting).json()).toMatchObject({ state: "pending" });
});
