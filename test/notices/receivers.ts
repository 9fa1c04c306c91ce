// Loopback stand-ins for a webhook's receiver, for Slack and for a push service.
import { createECDH, randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { decrypt } from "http_ece";
import { atEnd, eventually } from "../support";

/** It answers 200 until its `answer` is replaced. One that never ends the response makes it hang. */
export async function startReceiver(answer = (response, _post) => response.end()) {
  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    const post = { at: Date.now(), headers: request.headers, body, json: () => JSON.parse(body.toString()) };
    receiver.posts.push(post);
    receiver.answer(response, post);
  });
  const listen = (port) => once(server.listen(port, "127.0.0.1"), "listening");
  const goDown = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  await listen(0);
  atEnd(goDown);
  const { port } = server.address();
  const token = randomUUID();

  const receiver = {
    url: `http://127.0.0.1:${port}/${token}`,
    token,
    answer,
    posts: [],
    goDown,
    comeBack: () => listen(port),
    /** Waits until it has had that many posts, and gives them all. */
    received: (count = 1) =>
      eventually(() => {
        expect(receiver.posts.length).toBeGreaterThanOrEqual(count);
        return receiver.posts;
      }),
  };
  return receiver;
}

export const status = (code, headers?) => (response) => response.writeHead(code, headers).end();

/** A receiver, added as a webhook. `more` is any of `{ kind, name, team_id }`. */
export async function addWebhook(api, more = {}, answer?) {
  const receiver = await startReceiver(answer);
  const body = { kind: "signed", name: "Hook", url: receiver.url, ...more };
  const { webhook, secret, receipt_id } = await api.post("/v1/webhooks", body);
  return Object.assign(receiver, { id: webhook.id, secret, receiptId: receipt_id });
}

/** A push service with one browser behind it, whose keys open what it gets. */
export async function startPushService() {
  const service = await startReceiver(status(201));
  const privateKey = createECDH("prime256v1");
  const subscription = {
    endpoint: service.url,
    public_key: privateKey.generateKeys("base64url"),
    auth_secret: randomBytes(16).toString("base64url"),
  };
  const open = ({ body }) =>
    JSON.parse(decrypt(body, { version: "aes128gcm", privateKey, authSecret: subscription.auth_secret }));
  return Object.assign(service, { subscription, open });
}

export async function addBrowser(api) {
  const service = await startPushService();
  await api.put("/v1/web-push", service.subscription);
  return service;
}

export async function deliveryLog(api, webhook?) {
  return (await api.get(`/v1/notices${webhook ? `?webhook_id=${webhook.id}` : ""}`)).items;
}

/** Waits until the log, newest first, looks like this. */
export function logShows(api, webhook, expected) {
  return eventually(async () => {
    const log = await deliveryLog(api, webhook);
    expect(log).toMatchObject(expected);
    return log;
  });
}
