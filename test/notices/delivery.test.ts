import { Webhook } from "standardwebhooks";
import { allow, attach, eventually, newWorkspace, onPostgres, startServer } from "../support";
import { addBrowser, addWebhook, deliveryLog, logShows, startReceiver, status } from "./receivers";

const hang = () => {};
const idOf = ({ headers }) => headers["webhook-id"];

test("a receiver that hangs holds up neither a verdict nor another receiver", async () => {
  const { owner } = await newWorkspace();
  const held = [];
  const slow = await addWebhook(owner, {}, (response) => held.push(response));
  const quick = await addWebhook(owner);
  const gate = await attach(owner);
  const { request_id } = await gate.risky();
  await slow.received();

  await allow(owner, gate.sessionId, request_id);
  expect(await gate.risky()).toMatchObject({ state: "started", run: true });
  await gate.risky("second");
  await quick.received(3);
  // All that happened while its first attempt was still under way.
  expect(slow.posts).toHaveLength(1);
  expect((await deliveryLog(owner, slow)).map(({ attempts }) => attempts)).toEqual([0, 0, 0]);

  slow.answer = status(204);
  held[0].end();
  expect((await slow.received(3)).map((post) => post.json().type)).toEqual([
    "request.opened",
    "request.closed",
    "request.opened",
  ]);
});

test("a 429 pauses everything for that receiver as long as it asks, and the notice comes again under its id", async () => {
  const { owner } = await newWorkspace();
  const hook = await addWebhook(owner, {}, status(429, { "retry-after": "2" }));
  const gate = await attach(owner);
  await gate.risky();
  await logShows(owner, hook, [{ state: "pending", response_status: 429 }]);
  hook.answer = status(200);
  await gate.risky("second");

  const [refused, ...later] = await hook.received(3);
  expect(later[0].at - refused.at).toBeGreaterThanOrEqual(1990);
  expect(later.map(idOf)).toContain(idOf(refused));
});

test("a notice that the receiver keeps refusing holds back its own end, and no other request", async () => {
  const { owner } = await newWorkspace();
  const hook = await addWebhook(owner, {}, (response, post) =>
    status(post.json().data.summary.includes("rm -rf") ? 400 : 200)(response),
  );
  const gate = await attach(owner);
  await gate.risky();
  await gate.cancel("risky");
  await gate.call("other", "Bash", { command: "rm other" });
  await logShows(owner, hook, [
    { event: "request_opened", state: "delivered" },
    { event: "request_closed", state: "pending", attempts: 0 },
    { event: "request_opened", state: "pending", response_status: 400 },
  ]);
});

test("a redirect is not followed, and a receiver that is gone is not asked again", async () => {
  const { owner } = await newWorkspace();
  const elsewhere = await startReceiver();
  const moved = await addWebhook(owner, {}, status(307, { location: elsewhere.url }));
  const gone = await addWebhook(owner, {}, status(410));
  await (await attach(owner)).risky();
  await logShows(owner, moved, [{ problem: "The receiver answered 307, and redirects are not followed." }]);
  await logShows(owner, gone, [{ state: "failed", attempts: 1 }]);
  expect(elsewhere.posts).toEqual([]);
});

describe("across restarts", () => {
  let server, owner;
  beforeAll(async () => {
    const env = { NOTICE_ALLOW_PRIVATE_ADDRESSES: "true", LOG_LEVEL: "debug" };
    server = await startServer({ env, args: ["--no-worker"] });
    ({ owner } = await newWorkspace(server));
  });

  test("receivers that were down, slow or answered 429 each get the notice, under the same id", async () => {
    const down = await addWebhook(owner);
    await down.goDown();
    const slow = await addWebhook(owner, {}, hang);
    const busy = await addWebhook(owner, {}, status(429, { "retry-after": "1" }));
    const { public_key } = await owner.get("/v1/web-push");
    await (await attach(owner)).risky();
    await Promise.all([
      slow.received(),
      busy.received(),
      logShows(owner, down, [{ problem: expect.any(String) }]),
    ]);
    const queued = await deliveryLog(owner);

    const { code, stderr } = await server.stop();
    expect(code).toBe(0);
    await down.comeBack();
    slow.answer = busy.answer = status(200);
    await server.start();

    await logShows(
      owner,
      null,
      queued.map(({ id }) => ({ id, state: "delivered" })),
    );
    for (const hook of [down, slow, busy]) {
      const { id } = queued.find(({ webhook_id }) => webhook_id === hook.id);
      expect(new Set(hook.posts.map(idOf))).toEqual(new Set([id]));
      const { body, headers } = hook.posts.at(-1);
      expect(new Webhook(hook.secret).verify(body, headers).type).toBe("request.opened");
      expect(stderr + server.output()).not.toContain(hook.token);
    }
    expect(await owner.get("/v1/web-push")).toMatchObject({ public_key });
  });

  onPostgres("on PostgreSQL", () => {
    test("two replicas send each notice once between them", async () => {
      const { owner } = await newWorkspace(server);
      const env = { NOTICE_ALLOW_PRIVATE_ADDRESSES: "true", DATABASE_URL: server.databaseUrl };
      const replica = await startServer({ env, args: ["--no-worker"] });
      const hooks = await Promise.all([1, 2, 3, 4, 5, 6].map(() => addWebhook(owner)));
      const gate = await attach(owner);
      await Promise.all(["a", "b", "c", "d", "e"].map((id) => gate.risky(id)));
      const log = await logShows(owner, null, Array(30).fill({ state: "delivered" }));
      await replica.stop();
      expect(hooks.flatMap(({ posts }) => posts.map(idOf)).sort()).toEqual(log.map(({ id }) => id).sort());
    });

    test("a notice is given up after three days", async () => {
      const { owner } = await newWorkspace(server);
      const hook = await addWebhook(owner, {}, status(500));
      await (await attach(owner)).risky();
      await server.sql("UPDATE notices SET created_at = now() - interval '73 hours' WHERE receiver_id = $1", [
        hook.id,
      ]);
      await logShows(owner, hook, [{ state: "failed", problem: "The receiver answered 500." }]);
    });
  });

  test("without the operator's leave, nothing goes to a private address, by number or by name", async () => {
    const { owner } = await newWorkspace(server);
    const [byNumber, browser] = [await addWebhook(owner), await addBrowser(owner)];
    await server.kill();
    await server.start({ NOTICE_ALLOW_PRIVATE_ADDRESSES: "false" });

    const why = expect.stringContaining("private or local address");
    for (const [method, path, body] of [
      ["POST", "/v1/webhooks", { kind: "slack", name: "x", url: byNumber.url }],
      ["PUT", "/v1/web-push", browser.subscription],
    ]) {
      expect((await owner.send(method, path, body)).body.error).toMatchObject({
        code: "BAD_REQUEST",
        message: why,
      });
    }
    for (const scheme of ["http", "https"]) {
      const url = byNumber.url.replace("http://127.0.0.1", `${scheme}://localhost`);
      await owner.post("/v1/webhooks", { kind: "signed", name: "By name", url });
    }
    await (await attach(owner)).risky();
    await eventually(async () =>
      expect((await deliveryLog(owner)).map(({ problem }) => problem)).toEqual([why, why, why, why]),
    );
    expect([...byNumber.posts, ...browser.posts]).toEqual([]);
  });
});
