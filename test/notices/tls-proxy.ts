import { once } from "node:events";
import { request } from "node:http";
import { createServer } from "node:https";
import { connect } from "node:net";
import { pipeline } from "node:stream";
import { generate } from "selfsigned";
import { atEnd } from "../support";

/** What a tunnel does: ends TLS, and passes requests and WebSockets to `target` under that one's own Host. */
export async function startTlsProxy() {
  const { cert, private: key } = await generate([{ name: "commonName", value: "localhost" }], {
    keyType: "ec",
    algorithm: "sha256",
  });
  const forwarded = ({ headers }) => ({ ...headers, host: new URL(proxy.target).host });

  const server = createServer({ cert, key }, (incoming, outgoing) => {
    const options = { method: incoming.method, headers: forwarded(incoming) };
    const onward = request(proxy.target + incoming.url, options, (answer) =>
      pipeline(answer, outgoing.writeHead(answer.statusCode, answer.headers), () => {}),
    );
    incoming.pipe(onward).on("error", () => outgoing.destroy());
  });
  server.on("upgrade", (incoming, socket) => {
    const { hostname, port } = new URL(proxy.target);
    const onward = connect(Number(port), hostname);
    const headers = Object.entries(forwarded(incoming)).map(([name, value]) => `${name}: ${value}\r\n`);
    onward.write(`GET ${incoming.url} HTTP/1.1\r\n${headers.join("")}\r\n`);
    pipeline(socket, onward, socket, () => {});
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  atEnd(() => server.close().closeAllConnections());
  const proxy = { url: `https://localhost:${server.address().port}`, cert, target: "" };
  return proxy;
}
