// Each follows a session from its start, resumes from its cursor after every break, and returns how to stop.
const { setTimeout: sleep } = require("node:timers/promises");

const EVENTS = `subscription ($id: ID!, $after: String) { sessionEvents(sessionId: $id, after: $after) { cursor type data } }`;

function followBySocket(cluster, id, onEvent) {
  // The client sends these variables again, as they are then, each time that it reconnects.
  const variables = { id };
  const client = cluster.socket();
  (async () => {
    for await (const { data, errors } of client.iterate({ query: EVENTS, variables })) {
      if (errors) throw new Error(`A subscriber was refused: ${JSON.stringify(errors)}`);
      variables.after = data.sessionEvents.cursor;
      onEvent({ ...data.sessionEvents, type: data.sessionEvents.type.toLowerCase() });
    }
  })();
  return () => Promise.resolve(client.dispose()).catch(() => {});
}

function followBySse({ url, token }, id, onEvent) {
  const stop = new AbortController();
  const headers = { authorization: `Bearer ${token}` };
  async function read() {
    const response = await fetch(`${url}/v1/sessions/${id}/events`, { headers, signal: stop.signal });
    let unfinished = "";
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      const frames = (unfinished + text).split("\n\n");
      unfinished = frames.pop();
      for (const frame of frames.filter((candidate) => candidate.startsWith("id: "))) {
        const [cursor, type, envelope] = frame.split("\n").map((line) => line.slice(line.indexOf(" ") + 1));
        headers["last-event-id"] = cursor;
        onEvent({ cursor, type, data: JSON.parse(envelope).data });
      }
    }
  }
  (async () => {
    while (!stop.signal.aborted) await Promise.allSettled([read(), sleep(200)]);
  })();
  return () => stop.abort();
}

module.exports = { followBySocket, followBySse };
