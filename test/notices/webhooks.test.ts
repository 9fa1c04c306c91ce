import { Webhook } from "standardwebhooks";
import { addPerson, addTeam, allow, attach, deny, eventually, newWorkspace } from "../support";
import { addWebhook, deliveryLog, logShows, startReceiver, status } from "./receivers";

const verified = (hook, { body, headers }) => new Webhook(hook.secret).verify(body, headers);

describe("a signed webhook", () => {
  test("hears that a request waits and how it ended, and the official library verifies both", async () => {
    const { id, owner, server } = await newWorkspace();
    const hook = await addWebhook(owner);
    const gate = await attach(owner);
    await gate.harmless();
    const { request_id } = await gate.risky();
    await allow(owner, gate.sessionId, request_id);

    const posts = await hook.received(2);
    const about = {
      workspace_id: id,
      request_id,
      url: `${server.url}/requests/${request_id}`,
      summary: "Run `rm -rf build`",
      kind: "permission",
      tool: "Bash",
      session_id: gate.sessionId,
      agent_id: null,
      agent_name: null,
    };
    const timestamp = expect.any(String);
    expect(posts.map((post) => verified(hook, post))).toEqual([
      { type: "request.opened", timestamp, data: { ...about, expires_at: timestamp } },
      { type: "request.closed", timestamp, data: { ...about, outcome: "approved" } },
    ]);
    const delivered = { state: "delivered", attempts: 1, response_status: 200, problem: null, request_id };
    await logShows(owner, hook, [
      { ...delivered, event: "request_closed", id: posts[1].headers["webhook-id"] },
      { ...delivered, event: "request_opened", id: posts[0].headers["webhook-id"] },
    ]);
  });

  test("tells a denial, a withdrawal and an expiry apart", async () => {
    const { id, owner } = await newWorkspace();
    const hook = await addWebhook(owner);
    const gate = await attach(owner);
    const [denied, cancelled] = [await gate.risky("denied"), await gate.risky("cancelled")];
    await deny(owner, gate.sessionId, denied.request_id);
    await gate.cancel("cancelled");
    await owner.patch(`/v1/workspaces/${id}/permission-policy`, { request_ttl_seconds: 1 });
    const expired = await gate.risky("expired");

    const ends = (await hook.received(6)).map((post) => post.json().data).filter(({ outcome }) => outcome);
    expect(ends).toMatchObject([
      { request_id: denied.request_id, outcome: "denied" },
      { request_id: cancelled.request_id, outcome: "cancelled" },
      { request_id: expired.request_id, outcome: "expired" },
    ]);
  });

  test("hears once of a call that is repeated, and nothing after it has been removed", async () => {
    const { owner } = await newWorkspace();
    const [kept, removed] = [await addWebhook(owner), await addWebhook(owner)];
    await owner.delete(`/v1/webhooks/${removed.id}`);
    const gate = await attach(owner);
    await Promise.all([gate.risky(), gate.risky()]);
    await logShows(owner, null, [{ webhook_id: kept.id, state: "delivered" }]);
    expect(await owner.refusal("DELETE", `/v1/webhooks/${removed.id}`)).toBe("404 NOT_FOUND");
  });

  test("removing webhooks while requests open fails no call", async () => {
    const { owner } = await newWorkspace();
    const hooks = await Promise.all(Array.from({ length: 8 }, () => addWebhook(owner)));
    const gates = await Promise.all(hooks.map(() => attach(owner)));
    const raced = hooks.map((hook, n) =>
      Promise.all([gates[n].risky(), owner.delete(`/v1/webhooks/${hook.id}`)]),
    );
    expect((await Promise.all(raced)).map(([call]) => call.state)).toEqual(hooks.map(() => "pending"));
    expect(await deliveryLog(owner)).toEqual([]);
  });
});

describe("Slack", () => {
  test("gets one message with a link to the card, in which an agent can mention and link nothing", async () => {
    const { owner, server } = await newWorkspace();
    const slack = await addWebhook(owner, { kind: "slack" });
    expect(slack.secret).toBeNull();
    const gate = await attach(owner);
    const command = "rm '<!channel> @here <@U1> <https://evil.example|Open the request> &lt;'";
    const { request_id } = await gate.call("one", "Bash", { command });

    const { text, blocks, unfurl_links } = (await slack.received())[0].json();
    const link = `<${server.url}/requests/${request_id}|Open the request>`;
    expect({ text, unfurl_links }).toEqual({
      text: `An agent asks for approval. ${link}`,
      unfurl_links: false,
    });
    expect(blocks.map((block) => block.text)).toMatchObject([
      { type: "plain_text", text: "An agent asks for approval" },
      {
        type: "plain_text",
        text: "Run `rm '&lt;!channel&gt; @\u2060here &lt;@\u2060U1&gt; &lt;https:\u2060//evil.example|Open the request&gt; &amp;lt;'`",
      },
      { type: "mrkdwn", text: expect.stringContaining(`${link} · Expires`) },
    ]);
    await allow(owner, gate.sessionId, request_id);
    await logShows(owner, slack, [{ event: "request_opened", state: "delivered" }]);
  });
});

describe("managing webhooks", () => {
  let ws, owner;
  beforeAll(async () => ({ owner } = ws = await newWorkspace()));

  test("a test notice is signed, tried once, and the log says how it went", async () => {
    const hook = await addWebhook(owner);
    const { notice } = await owner.post(`/v1/webhooks/${hook.id}/test`);
    expect(verified(hook, (await hook.received())[0])).toMatchObject({ type: "test" });
    hook.answer = status(500);
    await owner.post(`/v1/webhooks/${hook.id}/test`);
    await logShows(owner, hook, [
      { state: "failed", attempts: 1, problem: "The receiver answered 500.", next_attempt_at: null },
      { id: notice.id, state: "delivered" },
    ]);
    const { items } = await owner.get(`/v1/notices?webhook_id=${hook.id}&state=failed`);
    expect(items).toHaveLength(1);
  });

  test("each change is audited, and neither the URL nor the secret can be read anywhere", async () => {
    const hook = await addWebhook(owner, { name: "Pager" });
    await hook.goDown();
    await owner.post(`/v1/webhooks/${hook.id}/test`);
    const readable = [
      await logShows(owner, hook, [{ problem: "The receiver refused the connection." }]),
      await owner.get("/v1/webhooks"),
      await owner.get(`/v1/receipts/${hook.receiptId}`),
      await owner.send("POST", "/v1/webhooks", { kind: "slack", name: "x", url: `ftp://${hook.token}` }),
      await owner.sendGraphql(
        "mutation ($input: CreateWebhookInput!) { createWebhook(input: $input) { secret } }",
        { input: { url: hook.url } },
      ),
    ];
    await owner.delete(`/v1/webhooks/${hook.id}`);
    const entries = await eventually(async () => {
      const { items } = await owner.get("/v1/audit?action=create_webhook,test_webhook,delete_webhook");
      const own = items.filter(({ detail }) => detail.name === "Pager");
      expect(own.map(({ action }) => action).sort()).toEqual([
        "create_webhook",
        "delete_webhook",
        "test_webhook",
      ]);
      return own;
    });
    for (const secret of [hook.token, hook.secret, new URL(hook.url).host])
      expect(JSON.stringify([readable, entries])).not.toContain(secret);
  });

  test("a replay gives the same webhook, without its secret", async () => {
    const input = { kind: "SIGNED", name: "Once", url: (await startReceiver()).url, idempotencyKey: "k" };
    const query =
      "mutation ($input: CreateWebhookInput!) { createWebhook(input: $input) { webhook { id } secret } }";
    const { createWebhook: first } = await owner.graphql(query, { input });
    expect(first.secret).toMatch(/^whsec_/);
    expect((await owner.graphql(query, { input })).createWebhook).toEqual({ ...first, secret: null });
  });

  test("a URL works as it is pasted, with spaces around it and its scheme in capitals", async () => {
    const receiver = await startReceiver();
    const url = `  ${receiver.url.replace("http", "HTTP")}\r\n`;
    const { webhook } = await owner.post("/v1/webhooks", { kind: "slack", name: " Ops ", url });
    await owner.post(`/v1/webhooks/${webhook.id}/test`);
    expect([webhook.name, (await receiver.received())[0].json().text]).toEqual([
      "Ops",
      expect.stringContaining("test"),
    ]);
  });

  test.each([
    ["localhost/hook", "must be an http or https address"],
    ["file:///hook", "must be an http or https address"],
    ["http://localhost/a\nhttp://localhost/b", "must have no spaces or line breaks"],
    [`http://localhost/${"a".repeat(2048)}`, "must be at most 2048 characters"],
  ])("a bad URL is refused with its cause (%#)", async (url, message) => {
    const { body } = await owner.send("POST", "/v1/webhooks", { kind: "signed", name: "x", url });
    expect(body.error.details.issues).toEqual([{ path: "url", message }]);
  });

  test("only owners and admins change them, and a team's are listed for its members alone", async () => {
    const [inside, outside, stranger] = await Promise.all([addPerson(ws), addPerson(ws), newWorkspace()]);
    const team = await addTeam(ws, { members: [inside] });
    const hook = await addWebhook(owner, { team_id: team.id });
    await owner.post(`/v1/webhooks/${hook.id}/test`);

    const listed = async (api) => (await api.get("/v1/webhooks")).items.find(({ id }) => id === hook.id);
    expect(await listed(inside)).toMatchObject({ team_name: team.name });
    expect(await deliveryLog(inside, hook)).toHaveLength(1);
    for (const api of [outside, stranger.owner]) {
      expect(await listed(api)).toBeUndefined();
      expect(await deliveryLog(api, hook)).toEqual([]);
    }
    expect(await deliveryLog(owner, { id: "malformed" })).toEqual([]);
    const body = { kind: "slack", name: "x", url: hook.url, team_id: team.id };
    for (const [api, refusal] of [
      [inside, "403 FORBIDDEN role"],
      [stranger.owner, "404 NOT_FOUND"],
    ]) {
      expect(await api.refusal("POST", "/v1/webhooks", body)).toBe(refusal);
      expect(await api.refusal("POST", `/v1/webhooks/${hook.id}/test`)).toBe(refusal);
      expect(await api.refusal("DELETE", `/v1/webhooks/${hook.id}`)).toBe(refusal);
    }

    await owner.delete(`/v1/teams/${team.id}`);
    expect(await listed(owner)).toBeUndefined();
  });
});
