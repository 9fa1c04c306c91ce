// Slack's Web API and Socket Mode on loopback, as far as Countersign uses them, after Slack's documents.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { WebSocketServer } from "ws";
import manifest from "../../schema/slack-app-manifest.json";
import { atEnd, eventually } from "../support";

const TEAM = "T0ACME";
const SCOPES = {
  "chat.postMessage": "chat:write",
  "chat.update": "chat:write",
  "chat.postEphemeral": "chat:write",
  "conversations.info": "groups:read",
  "conversations.members": "groups:read",
  "conversations.open": "im:write",
  "users.info": "users:read",
  "users.lookupByEmail": "users:read.email",
};

let serial = 0;
const newId = (letter) => `${letter}0${String(++serial).padStart(8, "0")}`;
const newTs = () => `1800000000.${String(++serial).padStart(6, "0")}`;
const refuse = (error) => ({ ok: false, error });

function* nodesOf(value) {
  if (typeof value !== "object" || value === null) return;
  yield value;
  for (const inner of Object.values(value)) yield* nodesOf(inner);
}

function contentOf({ text, blocks }) {
  const nodes = [...nodesOf(JSON.parse(blocks))];
  const texts = (...types) => nodes.filter(({ type }) => types.includes(type)).map((node) => node.text);
  return {
    isValid: blocks.length < 13_000 && texts("text", "mrkdwn", "plain_text").every((each) => each.length > 0),
    raw: text + blocks,
    words: texts("text").join("\n"),
    markup: [text, ...texts("mrkdwn")].join("\n"),
    buttons: Object.fromEntries(
      nodes.filter(({ type }) => type === "button").map((node) => [node.text.text, node]),
    ),
  };
}

/** One installed app, with its own accounts, channels and sockets. */
class App {
  id = newId("B");
  tokens = { app_token: `xapp-1-${randomUUID()}`, bot_token: `xoxb-${randomUUID()}` };
  scopes = manifest.oauth_config.scopes.bot;
  accounts = new Map();
  channels = new Map();
  messages = [];
  whispers = [];
  sockets = new Set();
  /** Every call of the Web API, with its time. */
  calls = [];
  /** Answers to give in place of the next calls of a method. */
  faults = [];
  /** Work to finish before the next call of a method is answered. */
  meanwhile = new Map();
  /** Work to finish after the next message is shown, and before its sender is told. */
  afterPosting = [];
  private forms = new Map();
  private acks = new Map();
  private bot = this.addAccount(undefined, { is_bot: true });

  addAccount(email, more = {}) {
    const id = newId("U");
    this.accounts.set(id, {
      id,
      team_id: TEAM,
      deleted: false,
      is_email_confirmed: true,
      profile: { email },
      ...more,
    });
    return id;
  }

  addChannel(members, more = {}) {
    const id = newId("C");
    this.channels.set(id, {
      id,
      is_private: true,
      is_member: true,
      members: [this.bot, ...members],
      ...more,
    });
    return id;
  }

  /** Waits for the message about a request. `place` is a channel, or an account for its direct messages. */
  message(requestId, place, check = (_message) => {}) {
    return eventually(() => {
      const found = this.about(requestId).filter(({ channel }) => channel === place.replace(/^U/, "D"));
      expect(found).toHaveLength(1);
      check(found[0]);
      return { ...found[0] };
    });
  }

  about(requestId) {
    return this.messages.filter(({ markup }) => markup.includes(requestId));
  }

  /** Gives the payload of the acknowledgement. */
  async deliver(payload, socket?) {
    await eventually(() => expect(this.sockets.size).toBeGreaterThan(0));
    const envelope_id = randomUUID();
    const accepts_response_payload = payload.type === "view_submission";
    (socket ?? [...this.sockets][0]).send(
      JSON.stringify({ type: "interactive", envelope_id, accepts_response_payload, payload }),
    );
    await eventually(() => expect(this.acks.has(envelope_id)).toBe(true));
    return this.acks.get(envelope_id);
  }

  clickOf(account, { channel, ts, buttons }, label) {
    return {
      type: "block_actions",
      user: { id: account, team_id: TEAM },
      team: { id: TEAM },
      trigger_id: randomUUID(),
      container: { type: "message", channel_id: channel, message_ts: ts },
      actions: [{ ...buttons[label], action_ts: newTs() }],
    };
  }

  allow(account, message) {
    return this.deliver(this.clickOf(account, message, "Allow"));
  }

  /** Clicks Deny, fills in the form that opens, and submits it. */
  async deny(account, message, reason = null) {
    const click = this.clickOf(account, message, "Deny");
    await this.deliver(click);
    const view = await eventually(() => JSON.parse(this.forms.get(click.trigger_id)));
    const [{ block_id, element }] = view.blocks;
    const state = { values: { [block_id]: { [element.action_id]: { type: element.type, value: reason } } } };
    return this.deliver({
      type: "view_submission",
      user: click.user,
      view: { ...view, id: newId("V"), state },
    });
  }

  /** Waits for a message that only this account sees. */
  whisperTo(account) {
    return eventually(() => {
      const place = this.whispers.findIndex(({ user }) => user === account);
      expect(place).not.toBe(-1);
      return this.whispers.splice(place, 1)[0].words;
    });
  }

  accept(socket) {
    this.sockets.add(socket);
    socket.on("close", () => this.sockets.delete(socket));
    socket.on("message", (data) => this.acks.set(JSON.parse(data).envelope_id, JSON.parse(data).payload));
    socket.send(JSON.stringify({ type: "hello", num_connections: this.sockets.size }));
  }

  answer(method, given) {
    if (method in SCOPES && !this.scopes.includes(SCOPES[method])) return refuse("missing_scope");
    const channel = this.channels.get(given.channel);
    const content = given.blocks && contentOf(given);
    if (content && !content.isValid) return refuse("invalid_blocks");
    if ("channel" in given && !channel) return refuse("channel_not_found");
    switch (method) {
      case "auth.test":
        return { team: "Acme", team_id: TEAM, user_id: this.bot, bot_id: this.id };
      case "users.info":
        return this.accounts.has(given.user)
          ? { user: this.accounts.get(given.user) }
          : refuse("user_not_found");
      case "users.lookupByEmail": {
        const user = [...this.accounts.values()].find(
          ({ profile }) => profile.email?.toLowerCase() === given.email,
        );
        return user ? { user } : refuse("users_not_found");
      }
      case "conversations.open": {
        const id = given.users.replace(/^U/, "D");
        this.channels.set(id, { id, is_member: true });
        return { channel: { id } };
      }
      case "conversations.info":
        return { channel: { ...channel, members: undefined } };
      case "conversations.members":
        return {
          members: channel.members.slice(0, given.limit),
          response_metadata: { next_cursor: channel.members.length > given.limit ? "more" : "" },
        };
      case "chat.postMessage":
        if (!channel.is_member) return refuse("not_in_channel");
        this.messages.push({ channel: channel.id, ts: newTs(), ...content });
        return { channel: channel.id, ts: this.messages.at(-1).ts };
      case "chat.update": {
        const message = this.messages.find(({ ts }) => ts === given.ts);
        return message ? { ts: Object.assign(message, content).ts } : refuse("message_not_found");
      }
      case "chat.postEphemeral":
        this.whispers.push({ user: given.user, ...content });
        return { message_ts: newTs() };
      case "views.open":
        this.forms.set(given.trigger_id, given.view);
        return {};
      default:
        return refuse("unknown_method");
    }
  }
}

export async function startSlack() {
  const apps = [];
  const tickets = new Map();
  const server = createServer(async (request, response) => {
    const method = request.url.replace("/api/", "");
    const given = Object.fromEntries(new URLSearchParams(await text(request)));
    const token = request.headers.authorization?.replace("Bearer ", "");
    const isOpening = method === "apps.connections.open";
    const app = apps.find(({ tokens }) => token === (isOpening ? tokens.app_token : tokens.bot_token));
    const send = (body) =>
      response
        .writeHead(200, { "content-type": "application/json", "x-oauth-scopes": app?.scopes.join() ?? "" })
        .end(JSON.stringify({ ok: true, ...body }));
    if (!app) return send(refuse("invalid_auth"));
    app.calls.push({ method, at: Date.now() });
    const work = app.meanwhile.get(method);
    app.meanwhile.delete(method);
    await work?.();
    const place = app.faults.findIndex((fault) => fault.method === method);
    if (place >= 0) {
      const [{ status, headers }] = app.faults.splice(place, 1);
      return status ? response.writeHead(status, headers).end() : request.socket.destroy();
    }
    if (!isOpening) {
      const answer = app.answer(method, given);
      if (method === "chat.postMessage") await app.afterPosting.shift()?.();
      return send(answer);
    }
    const ticket = `/link/?ticket=${randomUUID()}`;
    tickets.set(ticket, app);
    send({ url: `ws://${host}${ticket}` });
  });
  const sockets = new WebSocketServer({ server, verifyClient: ({ req }) => tickets.has(req.url) });
  sockets.on("connection", (socket, { url }) => (tickets.get(url).accept(socket), tickets.delete(url)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${server.address().port}`;
  atEnd(() => {
    for (const socket of sockets.clients) socket.terminate();
    server.close().closeAllConnections();
  });
  return { env: { SLACK_API_URL: `http://${host}/api/` }, addApp: () => apps[apps.push(new App()) - 1] };
}
