import { once } from "node:events";
import { createServer } from "node:net";
import { bySocket } from "../../client/exchange";
import { requestJson } from "../../client/http";
import { atEnd } from "../support";

const OK = "HTTP/1.1 200 OK\r\n";
const BODY = '{"a":"é"}';
const SIZED = `${OK}Content-Length: 10\r\n\r\n${BODY}`;
const CHUNKED = `${OK}Transfer-Encoding: chunked\r\n\r\n5\r\n{"a":\r\n5;x=y\r\n"é"}\r\n0\r\n`;

/** Asks a proxy that refuses HTTP/1.0, as Envoy does, and otherwise gives this answer. */
async function ask(answer, { closes }) {
  const server = createServer((socket) => {
    socket.on("error", () => {});
    socket.once("data", (request) => {
      if (request.includes("HTTP/1.0")) socket.end("HTTP/1.1 426 Upgrade Required\r\n\r\n");
      else if (closes) socket.end(answer);
      else socket.write(answer);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  atEnd(() => server.close());
  const endpoint = { url: `http://127.0.0.1:${server.address().port}`, exchange: bySocket };
  return (await requestJson(endpoint, "/", {}, { retryMs: 0 })).body;
}

test.each([
  ["of a stated length", SIZED, { a: "é" }],
  ["in chunks", `${CHUNKED}\r\n`, { a: "é" }],
  ["with no content", "HTTP/1.1 204 No Content\r\n\r\n", {}],
])("an answer %s is read while its connection stays open", async (_, answer, body) => {
  expect(await ask(answer, { closes: false })).toEqual(body);
});

test("an answer of no stated length ends with its connection", async () => {
  expect(await ask(`${OK}\r\n${BODY}`, { closes: true })).toEqual({ a: "é" });
});

test("an answer that is cut anywhere is refused", async () => {
  for (const answer of [SIZED, CHUNKED]) {
    for (let length = 0; length < answer.length; length++)
      await expect(ask(answer.slice(0, length), { closes: true })).rejects.toThrow("before a whole answer");
  }
});
