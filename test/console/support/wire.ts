import { once } from "node:events";
import { connect, createServer } from "node:net";
import { atEnd } from "../../support";

/** A loopback relay to the server, which a test can cut and mend as a network would. */
export async function wireTo(serverUrl) {
  const sockets = new Set();
  let isCut = false;
  const relay = createServer((near) => {
    if (isCut) return near.destroy();
    const far = connect(Number(new URL(serverUrl).port), "127.0.0.1");
    for (const socket of [near, far]) {
      sockets.add(socket);
      socket.on("error", () => {}).on("close", () => sockets.delete(socket));
    }
    near.pipe(far).pipe(near);
  }).listen(0, "127.0.0.1");
  await once(relay, "listening");

  function cut() {
    isCut = true;
    for (const socket of sockets) socket.destroy();
  }

  atEnd(() => (cut(), relay.close()));
  return { url: `http://127.0.0.1:${relay.address().port}`, cut, mend: () => (isCut = false) };
}
