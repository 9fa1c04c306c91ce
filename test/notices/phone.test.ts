// The path of docs/phone.md, with a TLS proxy on loopback in the tunnel's place.
import { once } from "node:events";
import { request } from "node:https";
import { json } from "node:stream/consumers";
import { createClient } from "graphql-ws";
import decodeQr from "jsqr";
import WebSocket from "ws";
import { newMachine, permissionOf, preToolUse } from "../client/support/machine";
import { bootstrap, startServer } from "../support";
import { Stream } from "../support/stream";
import { addBrowser } from "./receivers";
import { startTlsProxy } from "./tls-proxy";

let proxy, server, owner, setupLink;

beforeAll(async () => {
  proxy = await startTlsProxy();
  const env = { NOTICE_ALLOW_PRIVATE_ADDRESSES: "true" };
  server = await startServer({ env, args: ["--public-url", proxy.url, "--no-worker"] });
  proxy.target = server.url;
  setupLink = new URL(/Make the first owner at (\S+)/.exec(server.output())[1]);
  ({ owner } = await bootstrap(server, setupLink.hash.slice(1)));
});

async function postAsPage(path, body, more = {}) {
  const headers = {
    origin: proxy.url,
    "content-type": "application/json",
    "x-requested-with": "test",
    ...more,
  };
  const sent = request(proxy.url + path, { method: "POST", ca: proxy.cert, headers });
  const [response] = await once(sent.end(JSON.stringify(body)), "response");
  return {
    status: response.statusCode,
    cookie: response.headers["set-cookie"]?.[0],
    body: await json(response),
  };
}

const logIn = (headers?) =>
  postAsPage("/v1/auth/login", { email: owner.email, password: owner.password }, headers);

function inbox(origin) {
  const client = createClient({
    url: `${proxy.url.replace("https", "wss")}/graphql`,
    retryAttempts: 0,
    webSocketImpl: class extends WebSocket {
      constructor(url, protocols) {
        super(url, protocols, { ca: proxy.cert, origin, headers: owner.headers });
      }
    },
  });
  const query = "subscription { event: pendingRequestEvents { change request { id url } } }";
  return new Stream(client.iterate({ query }), () => Promise.resolve(client.dispose()).catch(() => {}));
}

/** Reads the code off the terminal as a camera would: a character is two modules high, and what it draws is light. */
function scan(output) {
  const rows = output.split("\n").filter((line) => /^[█▀▄ ]+$/.test(line));
  const scale = 4;
  const [width, height] = [rows[0].length * scale, rows.length * 2 * scale];
  const pixels = Uint8ClampedArray.from({ length: width * height * 4 }, (_, place) => {
    const [x, y] = [(place >> 2) % width, (place >> 2) / width].map((at) => Math.floor(at / scale));
    return (y % 2 ? "█▄" : "█▀").includes(rows[y >> 1][x]) ? 255 : 0;
  });
  return decodeQr(pixels, width, height, { inversionAttempts: "dontInvert" })?.data;
}

test("serve prints the public address as a QR code, and the set-up link under it", () => {
  expect(scan(server.output())).toBe(proxy.url);
  expect(setupLink.origin).toBe(proxy.url);
});

test("the login cookie is Secure, and only the public origin may use it", async () => {
  const { cookie } = await logIn();
  expect(cookie.split("; ")).toEqual(
    expect.arrayContaining([expect.stringMatching(/^__Host-/), "Secure", "HttpOnly", "Path=/"]),
  );
  for (const origin of ["https://elsewhere.example", proxy.url.replace("https", "http")]) {
    expect((await logIn({ origin })).body.error.details).toEqual({ reason_code: "cross_site" });
    const foreign = inbox(origin);
    await foreign.ended;
    expect(foreign.items.filter(({ data }) => data)).toEqual([]);
  }
});

test("a call of Claude Code's hook reaches the phone by push and WebSocket, and runs once it is allowed there", async () => {
  const phone = await addBrowser(owner);
  const cards = inbox(proxy.url);
  const laptop = newMachine();
  const login = await laptop.countersign(
    ["login", "--url", server.url],
    `${owner.email}\n${owner.password}\n`,
  );
  expect(login).toMatchObject({ code: 0 });
  const hook = laptop.hook(preToolUse("Bash", { command: "rm -rf build" }));

  const { request: card } = (await cards.next(({ data }) => data.event.change === "OPENED")).data.event;
  expect(proxy.url + phone.open((await phone.received())[0]).path).toBe(card.url);
  const query = `mutation { answerRequest(input: { requestId: "${card.id}", decision: ALLOW }) { receiptId } }`;
  expect((await postAsPage("/graphql", { query }, owner.headers)).body.errors).toBeUndefined();
  expect(permissionOf(await hook).decision).toBe("allow");
});
