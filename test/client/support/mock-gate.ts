import { once } from "node:events";
import { createServer } from "node:http";
import { atEnd } from "../../support";

/** Opens a session like Countersign, then gives every request to the gate to `respond`. With none, it is down. */
export async function mockGate(respond) {
  const server = createServer((request, response) => {
    if (request.url !== "/v1/attached-sessions") return respond(response, request);
    response.writeHead(201).end(JSON.stringify({ session_id: "s", gate_token: "t" }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  if (respond) atEnd(close);
  else close();
  return url;
}

export const answering = (body) => (response) => response.end(JSON.stringify(body));
