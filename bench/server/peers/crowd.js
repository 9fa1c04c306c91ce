// Holds 1,000 waiting calls and 2,000 subscriptions open. Of these, 20 follow the measured session.
const { createClient } = require("graphql-ws");
const WebSocket = require("ws");
const { times } = require("../measure");
const { bearer } = require("../support");

const WAITING_CALLS = 1000;
const SUBSCRIPTIONS = 2000;
const FOLLOWERS = 20;
const PER_SOCKET = 10;
/** As long as our clients wait in one request. */
const POLL_SECONDS = 25;
const EVENTS = "subscription ($id: ID!) { sessionEvents(sessionId: $id) { cursor type data } }";

const [url, measuredSessionId, followerKey, bystanderKey] = process.argv.slice(2);

async function waitingSession() {
  const { session_id, gate_token } = await bearer(url, bystanderKey)("/v1/attached-sessions", {});
  const ask = (wait_seconds) =>
    bearer(url, gate_token)("/gate/calls", {
      call_id: "a",
      attempt: "a",
      tool: "deploy",
      input: {},
      wait_seconds,
    });
  await ask(0);
  void (async () => {
    // Real calls do not all begin to wait in the same few seconds, so their long polls are out of step.
    await ask(Math.ceil(Math.random() * POLL_SECONDS));
    while ((await ask(POLL_SECONDS)).state === "pending");
  })();
  return session_id;
}

/** Resolves when each subscription has had an event. */
function subscribe(key, sessionIds) {
  const socket = createClient({
    url: `${url.replace("http", "ws")}/graphql`,
    webSocketImpl: WebSocket,
    connectionParams: { Authorization: `Bearer ${key}` },
  });
  return times(
    sessionIds.length,
    (place) =>
      new Promise((resolve, reject) => {
        socket.subscribe(
          { query: EVENTS, variables: { id: sessionIds[place] } },
          { next: resolve, error: reject, complete: reject },
        );
      }),
  );
}

async function main() {
  const sessionIds = [];
  while (sessionIds.length < WAITING_CALLS) sessionIds.push(...(await times(PER_SOCKET, waitingSession)));
  for (let open = FOLLOWERS; open < SUBSCRIPTIONS; open += PER_SOCKET) {
    const start = open % WAITING_CALLS;
    await subscribe(bystanderKey, sessionIds.slice(start, start + PER_SOCKET));
  }
  await times(FOLLOWERS, () => subscribe(followerKey, [measuredSessionId]));
  process.send({});
}

void main();
