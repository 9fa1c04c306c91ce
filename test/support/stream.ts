import { createClient } from "graphql-ws";
import WebSocket from "ws";
import { atEnd } from "./cleanup";
import { eventually } from "./eventually";

/** Collects what a subscription or an event stream delivers. */
export class Stream {
  items = [];
  isOver = false;
  /** Resolves when the stream ends, with its error if it failed. */
  ended;
  private taken = 0;

  constructor(
    source,
    readonly close,
  ) {
    atEnd(close);
    this.ended = (async () => {
      for await (const item of source) this.items.push(item);
    })()
      .catch((error) => error)
      .finally(() => (this.isOver = true));
  }

  /** The next item that passes the test, skipping those before it. */
  async next(passes = (_item) => true) {
    const find = () => this.items.findIndex((item, place) => place >= this.taken && passes(item));
    const fail = (why) => new Error(`${why}. It delivered: ${JSON.stringify(this.items.slice(this.taken))}`);
    await eventually(() => {
      if (find() < 0 && !this.isOver) throw fail("The stream has no such item");
    });
    const place = find();
    if (place < 0) throw fail(`The stream ended (${JSON.stringify(await this.ended)})`);
    this.taken = place + 1;
    return this.items[place];
  }
}

/** Each item is the value of the one root field. A refusal ends the stream with its errors. */
export function subscribe(serverUrl, headers, query, variables) {
  const { authorization, cookie } = headers;
  const client = createClient({
    url: `${serverUrl.replace("http", "ws")}/graphql`,
    retryAttempts: 0,
    connectionParams: authorization && { Authorization: authorization },
    webSocketImpl: class extends WebSocket {
      constructor(url, protocols) {
        super(url, protocols, { headers: cookie && { cookie } });
      }
    },
  });
  async function* values() {
    for await (const { data, errors } of client.iterate({ query, variables })) {
      if (errors) throw errors;
      yield Object.values(data)[0];
    }
  }
  return new Stream(values(), () => Promise.resolve(client.dispose()).catch(() => {}));
}

/** Each item is `{ id, event, ...envelope }`, with the event's own data under `data`. */
export async function serverSentEvents(url, headers) {
  const abort = new AbortController();
  const response = await fetch(url, { headers, signal: abort.signal });
  if (!response.ok) throw new Error(`${response.status} ${await response.text()}`);
  async function* frames() {
    let buffered = "";
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      const whole = (buffered + text).split("\n\n");
      buffered = whole.pop();
      for (const frame of whole.filter((candidate) => !candidate.startsWith(":"))) {
        const [, id, event, data] = /^id: (.+)\nevent: (.+)\ndata: ([^\n]+)$/.exec(frame);
        yield { id, event, ...JSON.parse(data) };
      }
    }
  }
  return new Stream(frames(), () => abort.abort());
}
