// One HTTP request and its answer, as text.
import { connect } from "node:net";

export interface Outgoing {
  url: string;
  method: string;
  headers: Record<string, string>;
  payload?: string;
}

export interface Incoming {
  status: number;
  /** The values of its `set-cookie` headers. */
  setCookie?: string[];
  text: string;
}

export interface Progress {
  sent(): void;
  answered(incoming: Incoming): void;
  failed(error: Error): void;
}

/** Starts the request. Destroying what it returns makes it fail with that error. */
export type Exchange = (outgoing: Outgoing, progress: Progress) => { destroy(error: Error): void };

/** Not `fetch`, whose loading triples the hook's time. */
export const byNode: Exchange = ({ url, method, headers, payload }, { sent, answered, failed }) => {
  const { request } = url.startsWith("https:")
    ? process.getBuiltinModule("node:https")
    : process.getBuiltinModule("node:http");
  return request(url, { method, headers }, (response) => {
    let text = "";
    response.setEncoding("utf8").on("data", (chunk: string) => (text += chunk));
    response.on("error", failed).on("end", () => {
      answered({ status: response.statusCode ?? 0, setCookie: response.headers["set-cookie"], text });
    });
  })
    .on("error", failed)
    .end(payload, sent);
};

/**
 * For a process that sends one request to its own machine, where warming up `node:http` takes as long as the server
 * does. It reads no cookies.
 */
export const bySocket: Exchange = ({ url, method, headers, payload = "" }, { sent, answered, failed }) => {
  const { host, hostname, port, pathname, search } = new URL(url);
  const fields = Object.entries({
    host,
    ...headers,
    connection: "close",
    "content-length": Buffer.byteLength(payload),
  });
  const lines = [`${method} ${pathname}${search} HTTP/1.1`, ...fields.map((field) => field.join(": "))];
  if (lines.some((line) => /[^ -~]/.test(line)))
    throw new Error("A header has a character that none may have.");

  const chunks: Buffer[] = [];
  const socket = connect(Number(port || 80), hostname.replace(/[[\]]/g, ""));
  socket.write(`${lines.join("\r\n")}\r\n\r\n${payload}`, (error) => error || sent());
  // A proxy may keep the connection open all the same, so an answer counts as soon as it is whole.
  const read = (hasEnded: boolean) => {
    const incoming = readWhole(Buffer.concat(chunks), hasEnded);
    if (!incoming && !hasEnded) return;
    socket.destroy();
    if (incoming) answered(incoming);
    else failed(new Error("the connection closed before a whole answer"));
  };
  return socket
    .on("error", failed)
    .on("data", (chunk) => {
      chunks.push(chunk);
      read(false);
    })
    .on("end", () => read(true));
};

function readWhole(bytes: Buffer, hasEnded: boolean): Incoming | null {
  const end = bytes.indexOf("\r\n\r\n");
  const head = bytes.toString("latin1", 0, Math.max(end, 0)).toLowerCase();
  const status = Number(/^http\/1\.[01] (\d{3})/.exec(head)?.[1]);
  if (!status) return null;
  const body = status === 204 ? "" : wholeBody(head, bytes.subarray(end + 4), hasEnded);
  return body === null ? null : { status, text: body.toString() };
}

function wholeBody(head: string, rest: Buffer, hasEnded: boolean): Buffer | null {
  if (head.includes("\ntransfer-encoding:")) return joinChunks(rest);
  const length = /\ncontent-length: *(\d+)/.exec(head)?.[1];
  return (length ? Number(length) === rest.length : hasEnded) ? rest : null;
}

/** Each chunk follows a line with its size, and the last is empty. */
function joinChunks(bytes: Buffer): Buffer | null {
  const chunks: Buffer[] = [];
  for (let at = 0, end; (end = bytes.indexOf("\r\n", at)) !== -1;) {
    const size = parseInt(bytes.toString("latin1", at, end), 16);
    if (!(size > 0)) return size === 0 ? Buffer.concat(chunks) : null;
    chunks.push(bytes.subarray(end + 2, end + 2 + size));
    at = end + 2 + size + 2;
  }
  return null;
}
