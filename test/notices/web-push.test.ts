import { createPublicKey, verify } from "node:crypto";
import { readSettings } from "../../settings";
import { vapidSubjectOf } from "../../subgraphs/approvals/notices/vapid";
import { addPerson, Api, attach, eventually, newWorkspace } from "../support";
import { addBrowser, deliveryLog, logShows, startPushService, status } from "./receivers";

/** Checks the VAPID token as a push service does, and gives its claims. */
function vapidClaims({ headers }, publicKey) {
  const [, head, claims, signature, named] = /^vapid t=(.+)\.(.+)\.(.+), k=(.+)$/.exec(headers.authorization);
  const point = Buffer.from(publicKey, "base64url");
  const [x, y] = [point.subarray(1, 33), point.subarray(33)].map((half) => half.toString("base64url"));
  const key = createPublicKey({ format: "jwk", key: { kty: "EC", crv: "P-256", x, y } });
  const signed = Buffer.from(`${head}.${claims}`);
  expect(named).toBe(publicKey);
  expect(
    verify("sha256", signed, { key, dsaEncoding: "ieee-p1363" }, Buffer.from(signature, "base64url")),
  ).toBe(true);
  return JSON.parse(Buffer.from(claims, "base64url").toString());
}

const isSubscribed = async (api) => (await api.get("/v1/web-push")).subscribed;

test("those who may answer get an encrypted notice that opens the card, and those who only see it get none", async () => {
  const ws = await newWorkspace();
  const [creator, onlooker] = await Promise.all([addPerson(ws), addPerson(ws)]);
  const [creators, owners] = await Promise.all([creator, ws.owner, onlooker].map(addBrowser));
  const gate = await attach(creator);
  const { request_id } = await gate.risky("private");

  const [post] = await creators.received();
  expect(creators.open(post)).toEqual({
    title: "An agent asks for approval",
    body: "Run `rm -rf build`",
    path: `/requests/${request_id}`,
  });
  expect(post.body.toString("latin1")).not.toContain("rm -rf");
  expect(post.headers.urgency).toBe("high");
  expect(Number(post.headers.ttl)).toBeLessThanOrEqual(600);
  expect(Number(post.headers.ttl)).toBeGreaterThan(500);
  const { public_key } = await creator.get("/v1/web-push");
  expect(vapidClaims(post, public_key)).toMatchObject({
    aud: new URL(creators.url).origin,
    sub: `mailto:${ws.owner.email}`,
  });

  await creator.post(`/v1/sessions/${gate.sessionId}/share`, { scope: "workspace" });
  const shared = await gate.risky("shared");
  expect(owners.open((await owners.received())[0]).path).toBe(`/requests/${shared.request_id}`);
  expect(await deliveryLog(ws.owner)).toHaveLength(1);
  expect(await deliveryLog(onlooker)).toEqual([]);
});

test("the longest summary fits a push message", async () => {
  const { owner } = await newWorkspace();
  const browser = await addBrowser(owner);
  await owner.put("/v1/tools/write", { operation: "create", summary_template: "{a}".repeat(30) });
  await (await attach(owner)).call("long", "write", { a: "語".repeat(5000) });
  const [post] = await browser.received();
  expect(browser.open(post).body).toContain("語語");
  expect(post.body.length).toBeLessThanOrEqual(4096);
});

test("a retry is dropped once the request has ended", async () => {
  const { owner } = await newWorkspace();
  const browser = await addBrowser(owner);
  browser.answer = status(503);
  const gate = await attach(owner);
  await gate.risky();
  await browser.received();
  await gate.cancel("risky");
  await logShows(owner, null, [{ state: "dropped", problem: "The request had ended." }]);
});

describe("a subscription", () => {
  let ws, owner;
  beforeAll(async () => ({ owner } = ws = await newWorkspace()));
  const logIn = () => Api.login(ws.server.url, owner.email, owner.password);

  test("can be tested and switched off, on the record and without its address", async () => {
    const browser = await addBrowser(owner);
    await owner.post("/v1/web-push/test");
    expect(browser.open((await browser.received())[0])).toMatchObject({ path: "/notices" });
    expect((await owner.delete("/v1/web-push")).receipt_id).not.toBeNull();
    expect((await owner.delete("/v1/web-push")).receipt_id).toBeNull();
    expect(await owner.refusal("POST", "/v1/web-push/test")).toBe("404 NOT_FOUND");
    await eventually(async () => {
      const { items } = await owner.get(
        "/v1/audit?action=subscribe_web_push,test_web_push,unsubscribe_web_push",
      );
      expect(items).toHaveLength(3);
      expect(JSON.stringify(items)).not.toContain(browser.token);
    });
  });

  test("ends with its login, and leaves the person's other browsers alone", async () => {
    const [phone, laptop] = [await logIn(), await logIn()];
    const [phones, laptops] = [await addBrowser(phone), await addBrowser(laptop)];
    await laptop.post("/v1/auth/logout");
    await (await attach(owner)).risky();
    await logShows(phone, null, [{ state: "delivered" }]);
    expect([phones.posts.length, laptops.posts.length]).toEqual([1, 0]);
  });

  test("passes to the next person who subscribes in that browser", async () => {
    const [first, next] = [await logIn(), await addPerson(ws)];
    await next.put("/v1/web-push", (await addBrowser(first)).subscription);
    expect([await isSubscribed(first), await isSubscribed(next)]).toEqual([false, true]);
  });

  test("is forgotten when the push service no longer knows it", async () => {
    const login = await logIn();
    (await addBrowser(login)).answer = status(410);
    await login.post("/v1/web-push/test");
    await eventually(async () => expect(await isSubscribed(login)).toBe(false));
  });

  test("needs a login, and keys that a message can be encrypted with", async () => {
    const { subscription } = await startPushService();
    const key = await owner.key(["workspace:manage", "sessions:approve"]);
    expect(await key.refusal("PUT", "/v1/web-push", subscription)).toBe("403 FORBIDDEN scope");
    const offCurve = Buffer.alloc(65, 4).toString("base64url");
    const { body } = await owner.send("PUT", "/v1/web-push", {
      ...subscription,
      public_key: offCurve,
      auth_secret: "x",
    });
    expect(body.error.details.issues.map(({ path }) => path)).toEqual(["public_key", "auth_secret"]);
  });
});

test.each([
  [{ WEB_PUSH_SUBJECT: "mailto:ops@acme.dev", PUBLIC_URL: "https://gate.acme.dev" }, "mailto:ops@acme.dev"],
  [{ PUBLIC_URL: "https://gate.acme.dev" }, "https://gate.acme.dev"],
  ...[
    "http://gate.acme.dev",
    "https://gate",
    "https://mac.local",
    "https://10.0.0.1",
    "https://[::1]",
    "https://a.example.com",
  ].map((PUBLIC_URL) => [{ PUBLIC_URL }, "mailto:bo@acme.dev"]),
])("with %j, push services are given the contact %s", async (variables, subject) => {
  const store = { rows: async () => [{ email: "ada@example.com" }, { email: "bo@acme.dev" }] };
  expect(await vapidSubjectOf(store, readSettings(variables), "workspace")).toBe(subject);
});

test.each(["mailto:", "mailto:ops", "http://acme.dev"])(
  "the contact %s is refused at start",
  (WEB_PUSH_SUBJECT) => {
    expect(() => readSettings({ WEB_PUSH_SUBJECT })).toThrow("must be an https or mailto: address");
  },
);
