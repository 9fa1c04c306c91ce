import {
  addAgent,
  addPerson,
  addTeam,
  allow,
  attach,
  eventually,
  newWorkspace,
  onPostgres,
  startServer,
} from "../support";
import { putRules } from "../team-rules/support";
import { startSlack } from "./mock-slack";

const ANSWERS =
  "query ($id: ID!) { request(id: $id) { answers { decision surface answeredBy { actorUserId } } } }";

let slack, server, ws, app, path, finance, channel, engineer, ann, bo, onCall, outsider;

const serve = (env = {}) => startServer({ args: ["--no-worker"], env: { ...slack.env, ...env } });
const answersTo = async (id) => (await engineer.graphql(ANSWERS, { id })).request.answers;
const hasEnded = (words) => (message) =>
  expect([message.words, message.buttons]).toEqual([expect.stringMatching(words), {}]);
const labels = ({ buttons }) => Object.keys(buttons);

async function asked(tool = "refund", input = { amount: 900 }, by = engineer) {
  const gate = await attach(by);
  const propose = (more?) => gate.call("c", tool, input, more);
  const { request_id: id } = await propose();
  return { id, gate, outcome: () => propose({ wait_seconds: 30 }) };
}

beforeAll(async () => {
  slack = await startSlack();
  server = await serve();
  ws = await newWorkspace(server);
  app = slack.addApp();
  path = `/v1/workspaces/${ws.id}/slack`;
  [engineer, ann, bo, onCall, outsider] = await Promise.all(
    ["Eve", "Ann", "Bo", "Cy", "Oz"].map(async (display_name) => {
      const person = await addPerson(ws);
      await person.graphql(
        `mutation { setDisplayName(input: { displayName: "${display_name}" }) { receiptId } }`,
      );
      return Object.assign(person, { account: app.addAccount(person.email.toUpperCase()) });
    }),
  );
  finance = await addTeam(ws, { name: "Finance", members: [ann, bo, engineer] });
  await addTeam(ws, { name: "On-call", members: [onCall] });
  channel = app.addChannel([ann.account, bo.account, engineer.account]);
  const ask = (id, more) => ({ id, tools: [id], then: "ask", approvers: [{ team: "Finance" }], ...more });
  await putRules(ws, [
    ask("refund"),
    ask("large", { approvers: [{ team: "Finance", count: 2 }] }),
    ask("urgent", { escalate: { after: "1s", team: "On-call" } }),
  ]);
  await ws.owner.patch(path, { ...app.tokens, channels: [{ team_id: finance.id, channel }] });
});

describe("setting it up", () => {
  test("only an owner changes it, and no token can be read back", async () => {
    const admin = await addPerson(ws, "admin");
    expect(await admin.refusal("PATCH", path, { direct_messages: false })).toBe("403 FORBIDDEN role");
    expect(await admin.refusal("DELETE", path)).toBe("403 FORBIDDEN role");
    expect(await ann.refusal("GET", path)).toBe("403 FORBIDDEN role");
    await eventually(async () =>
      expect((await admin.get(path)).app).toMatchObject({
        slack_workspace: "Acme",
        connected: true,
        problem: null,
      }),
    );
    const told = JSON.stringify([
      await admin.get(path),
      await ws.owner.get("/v1/audit?action=set_slack_app"),
    ]);
    expect(told).toContain("set_slack_app");
    expect(told + server.output()).not.toMatch(/xapp-|xoxb-/);
  });

  test("each mistake is named, and what people paste is taken", async () => {
    const [other, mine] = [await newWorkspace(server), slack.addApp()];
    const otherPath = `/v1/workspaces/${other.id}/slack`;
    const { id: team_id } = await addTeam(other);
    const { bot_token } = mine.tokens;
    const said = async (body) => (await other.owner.send("PATCH", otherPath, body)).body.error.message;
    const inChannel = (channel, team = team_id) => ({
      ...mine.tokens,
      channels: [{ team_id: team, channel }],
    });
    expect(await said({ bot_token })).toMatch(/app_token.*required/);
    expect(await said({ app_token: bot_token, bot_token })).toMatch(/starts with xapp-/);
    expect(await said({ app_token: "xapp-revoked", bot_token })).toMatch(/app_token.*invalid_auth/);
    expect(await said(inChannel("#finance"))).toMatch(/not its name/);
    expect(await said(inChannel(mine.addChannel([], { is_member: false })))).toMatch(/Invite it/);
    expect(await said(inChannel(mine.addChannel([]), finance.id))).toMatch(/not a team/);
    expect(await said(app.tokens)).toMatch(/Another workspace/);
    const { scopes } = mine;
    mine.scopes = ["chat:write"];
    expect(await said(mine.tokens)).toMatch(/lacks the scopes.*users:read.email/);
    mine.scopes = scopes;

    const id = mine.addChannel([]);
    const saved = await other.owner.patch(otherPath, {
      ...inChannel(` https://acme.slack.com/archives/${id}\n`),
      bot_token: ` ${bot_token}\r\n`,
    });
    expect(saved.app.channels).toEqual([{ team_id, channel: id }]);
    await eventually(() => expect(mine.sockets.size).toBe(1));
    await other.owner.delete(otherPath);
    await eventually(() => expect(mine.sockets.size).toBe(0));
  });
});

describe("answering", () => {
  test("a team is asked in its channel, each click counts once, and the message follows", async () => {
    const { id, outcome } = await asked("large");
    const message = await app.message(id, channel);
    expect(message.words).toMatch(/asks to use large.*For Eve.*2 approvals from Finance.*amount:\n900/s);
    const click = app.clickOf(ann.account, message, "Allow");
    await Promise.all([app.deliver(click), app.deliver(click)]);
    await app.message(id, channel, ({ words }) => expect(words).toContain("Approved so far by Ann."));
    expect(app.whispers).toEqual([]);
    await app.allow(ann.account, message);
    expect(await app.whisperTo(ann.account)).toMatch(/approved this already/);

    await app.allow(bo.account, message);
    expect(await outcome()).toMatchObject({ run: true });
    expect(await answersTo(id)).toEqual(
      [ann, bo].map(({ userId }) => ({
        decision: "ALLOW",
        surface: "SLACK",
        answeredBy: { actorUserId: userId },
      })),
    );
    expect((await app.message(id, channel, hasEnded(/^Approved by Ann and Bo/))).raw).not.toContain("amount");
    expect(app.about(id)).toHaveLength(1);
  });

  test("a denial takes a reason, and a refused one keeps its form open", async () => {
    const { id, outcome } = await asked();
    const message = await app.message(id, channel);
    expect(await app.deny(outsider.account, message, "No")).toEqual({
      response_action: "errors",
      errors: { reason: expect.stringContaining("not yours to answer") },
    });
    expect(await app.deny(bo.account, message, " Wrong order ")).toEqual({});
    expect(await outcome()).toMatchObject({ run: false, reason: "Denied by Bo: Wrong order" });
    await app.message(id, channel, hasEnded(/^Denied by Bo/));
    await app.allow(ann.account, message);
    expect(await app.whisperTo(ann.account)).toMatch(/has ended|settled already/);
  });

  test("a click counts only as the member whose verified address it is, and who may approve", async () => {
    const { id } = await asked();
    const message = await app.message(id, channel);
    const leaver = await addPerson(ws);
    await ws.owner.post(`/v1/teams/${finance.id}/members`, { user_id: leaver.userId });
    await ws.owner.post(`/v1/members/${leaver.userId}/disable`);
    const [kim, domain] = [await addPerson(ws), `@${ws.slug}.example`];
    await server.sql("UPDATE users SET email = $1 WHERE id = $2", [`kim${domain}`, kim.userId]);
    for (const [account, refusal] of [
      [app.addAccount(`\u212aim${domain}`), /no verified address/],
      [app.addAccount(ann.email, { is_email_confirmed: false }), /no verified address/],
      [app.addAccount(ann.email, { team_id: "T0OTHER" }), /no verified address/],
      [app.addAccount(ann.email, { deleted: true }), /no verified address/],
      [app.addAccount((await newWorkspace(server)).owner.email), /no verified address/],
      [app.addAccount(leaver.email), /no verified address/],
      [outsider.account, /not yours to answer/],
      [engineer.account, /your own request/],
    ]) {
      await app.allow(account, message);
      expect(await app.whisperTo(account)).toMatch(refusal);
    }
    expect(await answersTo(id)).toEqual([]);
  });

  test("a click that is under way when the app is removed does not count", async () => {
    const [{ id: workspaceId, owner }, removed] = [await newWorkspace(server), slack.addApp()];
    const settings = `/v1/workspaces/${workspaceId}/slack`;
    const account = removed.addAccount(owner.email);
    await owner.patch(settings, removed.tokens);
    const { id, gate } = await asked("refund", { amount: 900 }, owner);
    const message = await removed.message(id, account);
    removed.meanwhile.set("users.info", () => owner.delete(settings));
    await removed.allow(account, message);
    expect(await removed.whisperTo(account)).toMatch(/no longer/);
    expect(await gate.call("c", "refund", { amount: 900 })).toMatchObject({ state: "pending" });
  });

  test("a click counts that comes before Slack has confirmed the message", async () => {
    let confirm;
    const confirmed = new Promise((resolve) => (confirm = resolve));
    app.afterPosting.push(() => confirmed);
    const { id, outcome } = await asked();
    await app.allow(ann.account, await app.message(id, channel));
    expect(await outcome().finally(confirm)).toMatchObject({ run: true });
    await app.message(id, channel, hasEnded(/^Approved by Ann/));
  });

  test("a request that names nobody goes to its creator alone, and changes however it ends", async () => {
    const [first, second] = [
      await asked("Bash", { command: "rm -rf build" }),
      await asked("Bash", { command: "rm -rf dist" }),
    ];
    expect(labels(await app.message(first.id, engineer.account))).toEqual(["Allow", "Deny"]);
    await app.message(second.id, engineer.account);
    await allow(engineer, first.gate.sessionId, first.id);
    await second.gate.cancel("c");
    await app.message(first.id, engineer.account, hasEnded(/^Approved by Eve/));
    await app.message(second.id, engineer.account, hasEnded(/^Cancelled/));
    expect([...app.about(first.id), ...app.about(second.id)]).toHaveLength(2);
  });

  test("an agent key's request goes to the channel of the agent's team", async () => {
    const agent = await addAgent(ws.owner, { teamId: finance.id, profileId: "attached" });
    const key = await ws.owner.key(["sessions:read", "sessions:write"], {
      kind: "agent",
      agent_id: agent.id,
    });
    const gate = await attach(key, { agent_id: agent.id });
    await app.message((await gate.risky()).request_id, channel);
  });

  test("an escalation reaches a team with no channel by direct message", async () => {
    const { id, outcome } = await asked("urgent");
    await app.allow(onCall.account, await app.message(id, onCall.account));
    expect(await outcome()).toMatchObject({ run: true });
    await app.message(id, channel, hasEnded(/^Approved by Cy/));
  });
});

describe("what a message shows", () => {
  test("an agent's text stays text, with hidden characters spelled out", async () => {
    const { id } = await asked("refund", {
      note: "<!channel> <https://x.example|pay> *a*\u202e",
      empty: "",
      count: "1",
    });
    const { words, markup } = await app.message(id, channel);
    expect(words).toContain(
      'note:\n<!channel> <https://x.example|pay> *a*\\u{202E}\nempty:\n""\ncount:\n"1"',
    );
    expect(markup).not.toMatch(/!channel|x\.example/);
  });

  test.each([
    ["a long call", { note: "x".repeat(3000) }, /too long/],
    ["a call of many lines", { note: `a${"\n".repeat(60)}b` }, /too long/],
    ["a secret", { password: "hunter2hunter2" }, /holds a secret/],
  ])("%s has a link and no Allow", async (_, input, why) => {
    const { id } = await asked("refund", input);
    const message = await app.message(id, channel);
    expect([labels(message), message.words]).toEqual([["Deny"], expect.stringMatching(why)]);
    expect(message.raw).not.toContain("hunter2");
    const { buttons } = message;
    await app.allow(ann.account, { ...message, buttons: { Allow: { ...buttons.Deny, action_id: "allow" } } });
    expect(await app.whisperTo(ann.account)).toMatch(/Open the request/);
  });

  test.each([
    ["is public", () => ({ is_private: false })],
    ["is shared with another company", () => ({ is_ext_shared: true })],
    ["has a member who does not see the request", () => ({ members: [ann.account, outsider.account] })],
    ["has a guest", () => ({ members: [ann.account, app.addAccount("guest@elsewhere.example")] })],
    ["has too many readers to check", () => ({ members: Array(101).fill(ann.account) })],
  ])("a channel that %s gets a link and nothing else", async (_, change) => {
    const before = app.channels.get(channel);
    app.channels.set(channel, { ...before, ...change() });
    const { id, gate } = await asked();
    const message = await app.message(id, channel).finally(() => app.channels.set(channel, before));
    expect(labels(message)).toEqual(["Deny"]);
    expect(message.words).not.toMatch(/refund|900|Eve|Finance/);
    await gate.end();
  });
});

describe("when things fail", () => {
  test("a 429 pauses the app for as long as Slack says, and other faults are tried again", async () => {
    const since = app.calls.length;
    app.faults.push(
      { method: "chat.postMessage", status: 429, headers: { "retry-after": "2" } },
      { method: "chat.postMessage", status: 503 },
    );
    const requests = [await asked(), await asked()];
    for (const { id } of requests) await app.message(id, channel);
    const calls = app.calls.slice(since);
    const limited = calls.findIndex(({ method }) => method === "chat.postMessage");
    expect(calls[limited + 1].at - calls[limited].at).toBeGreaterThanOrEqual(2000);
    expect((await ws.owner.get(path)).app.problem).toBe(
      `A message to ${channel} was not sent. Slack answered 503.`,
    );
  });

  test("a member with no account in Slack is named in the settings", async () => {
    const person = await addPerson(ws);
    await (await attach(person)).risky();
    await eventually(async () => expect((await ws.owner.get(path)).app.problem).toContain(person.email));
  });

  test.each([
    ["is lost", (socket) => socket.terminate()],
    [
      "is refreshed by Slack",
      (socket) => socket.send(JSON.stringify({ type: "disconnect", reason: "refresh_requested" })),
    ],
  ])("a socket that %s is opened again, even if Slack is down at first", async (_, end) => {
    const { id, outcome } = await asked();
    const message = await app.message(id, channel);
    const [socket] = app.sockets;
    app.faults.push({ method: "apps.connections.open" });
    end(socket);
    await eventually(() => expect(app.sockets.has(socket)).toBe(false));
    await app.allow(ann.account, message);
    expect([await outcome(), app.faults]).toMatchObject([{ run: true }, []]);
  });
});

onPostgres("two replicas", () => {
  test("post once, count a click that both get once, and go on when one stops", async () => {
    const replica = await serve({ DATABASE_URL: server.databaseUrl });
    await eventually(() => expect(app.sockets.size).toBe(2));
    const requests = await Promise.all(Array.from({ length: 6 }, () => asked("large")));
    const messages = await Promise.all(requests.map(({ id }) => app.message(id, channel)));
    const [{ id, outcome }] = requests;
    const click = app.clickOf(ann.account, messages[0], "Allow");
    await Promise.all([...app.sockets].map((socket) => app.deliver(click, socket)));
    await app.message(id, channel, ({ words }) => expect(words).toContain("Approved so far"));

    expect((await replica.stop()).code).toBe(0);
    await eventually(() => expect(app.sockets.size).toBe(1));
    await app.allow(bo.account, messages[0]);
    expect(await outcome()).toMatchObject({ run: true });
    expect([await answersTo(id), app.whispers]).toEqual([[expect.anything(), expect.anything()], []]);
    expect(requests.map((request) => app.about(request.id).length)).toEqual(Array(6).fill(1));
  });
});
