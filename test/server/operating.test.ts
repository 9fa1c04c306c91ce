import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { assertSupportedNode } from "../../cli/node-version";
import { readSettings, SETTING_NAMES } from "../../settings";
import {
  allow,
  Api,
  attach,
  countersign,
  eventually,
  newWorkspace,
  onPostgres,
  ROOT,
  startServer,
} from "../support";
import { emptyDatabase, INBOX, logLines, metric, relay, STACK_TRACE, temporaryFolder } from "./support";

const METRICS_TOKEN = "the-token-that-opens-the-metrics";

/** The command must fail with one line, which is returned. */
async function complaint(args, env?) {
  const { code, stdout, stderr } = await countersign(args, env).ended;
  expect({ code, stdout, stderr }).toEqual({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(/^countersign: .*\n$/),
  });
  return stderr;
}

describe("settings", () => {
  test("each fault is named at start-up, and no value is quoted", async () => {
    const env = {
      PORT: "http",
      WORKER_TOKEN: "hunter2",
      DATABASE_URL: "mysql://u:hunter2@db",
      TRUSTED_PROXIES: "proxy",
    };
    const said = await complaint(["serve"], env);
    for (const name of Object.keys(env)) expect(said).toContain(`${name}: must`);
    expect(said).not.toContain("hunter2");
  });

  test("are read as people write them", () => {
    const typed = {
      PORT: " 80\r",
      LOG_LEVEL: "WARN",
      PUBLIC_URL: "HTTPS://Gate.example/",
      MAX_SOCKETS: "",
      TRUSTED_PROXIES: "::1, 10.0.0.0/8,",
    };
    expect(readSettings(typed)).toMatchObject({
      PORT: 80,
      LOG_LEVEL: "warn",
      PUBLIC_URL: "https://gate.example",
      MAX_SOCKETS: 10_000,
      TRUSTED_PROXIES: ["::1", "10.0.0.0/8"],
    });
    expect(() => readSettings({ PUBLIC_URL: "gate.example" })).toThrow(
      "PUBLIC_URL: must be an http or https address",
    );
  });

  test("a process that runs apart says what it lacks", async () => {
    expect(await complaint(["gateway"])).toContain("Set DATABASE_URL");
    expect(
      await complaint(["subgraph", "agents"], { DATABASE_URL: `postgres://${(await relay()).host}/db` }),
    ).toContain("Set PUBLIC_URL");
  });

  test("the manual lists every one, and every other variable that the code reads", () => {
    const sources = [
      "cli",
      "client",
      "gateway",
      "policy",
      "schema",
      "settings",
      "store",
      "subgraphs",
      "worker",
    ]
      .flatMap((folder) =>
        readdirSync(join(ROOT, folder), { recursive: true }).map((file) => join(ROOT, folder, file)),
      )
      .filter((file) => file.endsWith(".ts"));
    const read = sources.flatMap(
      (file) => readFileSync(file, "utf8").match(/(?<=process\.env\.)(?!PATH\b|USER\b)\w+/g) ?? [],
    );
    // No person sets these: an agent does, or Countersign itself.
    const isInternal = (name) => /^(CLAUDE_CODE_|CLAUDE_PID$|APOLLO_|SELF_TEST_)/.test(name);
    expect(read).toContain("COUNTERSIGN_SANDBOX");
    const manual = readFileSync(join(ROOT, "docs/operations.md"), "utf8");
    expect(
      [...SETTING_NAMES, ...read].filter((name) => !isInternal(name) && !manual.includes(`\`${name}\``)),
    ).toEqual([]);
  });
});

test("a Node that is too old is named at the start", async () => {
  for (const version of ["20.19.0", "22.13.1", "24.11.0", "25.0.0"]) assertSupportedNode(version);
  for (const version of ["18.20.8", "20.18.3", "21.7.3", "22.11.0", "23.11.0", "24.10.0"])
    expect(() => assertSupportedNode(version)).toThrow(`This is Node ${version}.`);
  const pretend =
    "--import=data:text/javascript,Object.defineProperty(process.versions,'node',{value:'22.11.0'})";
  expect(await complaint(["serve"], { NODE_OPTIONS: pretend })).toContain(
    "Countersign runs on Node 20 (from 20.19), 22 (from 22.13), 24.11 and later.",
  );
});

test("a data folder that cannot be made is named", async () => {
  const said = await complaint(["serve", "--data", join(ROOT, "package.json")]);
  expect(said).toMatch(/Cannot make the data folder .*package\.json/);
});

test("a database that is down at the start is named, without its password", async () => {
  const { host } = await relay();
  const said = await complaint(["serve", "--data", temporaryFolder()], {
    DATABASE_URL: `postgres://u:hunter2@${host}/db`,
  });
  expect(said).toContain(`Cannot reach the database at ${host}/db`);
  expect(said).not.toContain("hunter2");
});

describe("a server behind a TLS proxy", () => {
  const PUBLIC_URL = "https://gate.example";
  let server, owner;
  beforeAll(async () => {
    server = await startServer({
      args: ["--no-worker"],
      env: { PUBLIC_URL, METRICS_TOKEN, TRUSTED_PROXIES: "127.0.0.1" },
    });
    ({ owner } = await newWorkspace(server));
  });
  const figure = (sample) => metric(server, sample, { authorization: `Bearer ${METRICS_TOKEN}` });

  test("sets a Secure cookie, links to its public address, and takes writes from that origin alone", async () => {
    const { email, password } = owner;
    const { headers } = await new Api(server.url).send(
      "POST",
      "/v1/auth/login",
      { email, password },
      { origin: PUBLIC_URL },
    );
    expect(headers.get("set-cookie")).toMatch(/^__Host-countersign_login=.*; Secure/);
    const addTeamFrom = (origin) => owner.refusal("POST", "/v1/teams", { name: origin }, { origin });
    expect([await addTeamFrom(PUBLIC_URL), await addTeamFrom("https://other.example")]).toEqual([
      "201",
      "403 FORBIDDEN cross_site",
    ]);
    expect((await (await attach(owner)).risky()).url).toMatch(`${PUBLIC_URL}/requests/`);
  });

  test("logs a failed request as JSON with its id and the client's address, and a good one not at all", async () => {
    await owner.send("GET", "/v1", undefined, { "x-request-id": "good" });
    await owner.send("GET", "/v1/sessions/private", undefined, {
      "x-request-id": "bad",
      "x-forwarded-for": "192.0.2.7",
    });
    const line = { requestId: "bad", route: "/v1/sessions/:session_id", status: 404, address: "192.0.2.7" };
    await eventually(() => expect(logLines(server.output())).toContainEqual(expect.objectContaining(line)));
    expect(server.output()).not.toMatch(/"good"|private/);
  });

  test("gives its metrics to the holder of METRICS_TOKEN", async () => {
    expect((await fetch(`${server.url}/metrics`)).status).toBe(401);
    const gate = await attach(owner);
    await gate.harmless();
    await eventually(async () => expect(await figure('countersign_open_calls{state="started"}')).toBe(1));
    expect(await figure('countersign_recent_calls{verdict="allow",state="started",cause=""}')).toBe(1);
    expect(await figure("countersign_database_up")).toBe(1);
    const count =
      'countersign_http_request_duration_seconds_count{method="POST",route="/gate/calls",status="200",waited="false"}';
    expect(await figure(count)).toBeGreaterThan(0);
  });

  test("keeps its port and its data from a second server", async () => {
    const second = (port) =>
      complaint(["serve", "--port", port, "--data", server.dataDir], { DATABASE_URL: server.databaseUrl });
    const { port } = new URL(server.url);
    expect(await second(port)).toContain(
      server.databaseUrl
        ? `Port ${port} on 127.0.0.1 is in use`
        : "Another Countersign is using the data folder",
    );
    expect((await countersign(["audit", "verify", "--data", server.dataDir]).ended).code).toBe(0);
  });

  test("on SIGTERM finishes a request under way, releases those who wait, and loses nothing", async () => {
    const gate = await attach(owner);
    const { request_id } = await gate.risky();
    const waiting = gate.risky("risky", { wait_seconds: 50 });
    const [inbox, events] = [owner.subscribe(INBOX), await owner.events(gate.sessionId)];
    const headers = { ...owner.headers, "x-requested-with": "test", expect: "100-continue" };
    const underWay = request(`${server.url}/v1/teams`, { method: "POST", headers });
    await once(underWay, "continue");
    await eventually(async () => expect(await figure("countersign_open_subscriptions")).toBe(3));

    const ended = server.stop();
    expect(await waiting).toMatchObject({ state: "pending", run: false });
    expect([await inbox.ended, await events.ended]).toMatchObject([{ code: 1001 }, undefined]);
    const [response] = await once(underWay.end('{"name": "Late"}'), "response");
    const { team } = await json(response);
    expect((await ended).code).toBe(0);
    expect(server.output()).not.toMatch(STACK_TRACE);

    await server.start();
    expect((await owner.get(`/v1/teams/${team.id}`)).name).toBe("Late");
    await allow(owner, gate.sessionId, request_id);
    expect(await gate.risky()).toMatchObject({ run: true });
  });
});

onPostgres("a database that goes away", () => {
  test("gives 503 and no stack trace, and the server recovers by itself with nothing lost", async () => {
    const databaseUrl = await emptyDatabase();
    const link = await relay(databaseUrl);
    const server = await startServer({
      env: { DATABASE_URL: Object.assign(new URL(databaseUrl), { host: link.host }).href },
    });
    const { owner } = await newWorkspace(server);
    const gate = await attach(owner);
    const { request_id } = await gate.risky();
    const status = async (path) => (await fetch(server.url + path)).status;

    link.cut();
    expect(await owner.refusal("GET", "/v1/sessions")).toBe("503 BACKEND_UNAVAILABLE");
    expect((await owner.send("POST", "/graphql", { query: "{ sessions { totalCount } }" })).status).toBe(503);
    await expect(gate.harmless()).rejects.toThrow(/503.*The database cannot be reached/);
    expect(await owner.subscribe(INBOX).ended).toMatchObject({ code: 1013 });
    expect([await status("/healthz"), await status("/readyz")]).toEqual([200, 503]);
    expect(await metric(server, "countersign_database_up")).toBe(0);

    link.add(databaseUrl);
    await eventually(async () => expect(await status("/readyz")).toBe(200));
    const waiting = gate.risky("risky", { wait_seconds: 50 });
    await allow(owner, gate.sessionId, request_id);
    expect(await waiting).toMatchObject({ run: true });
    expect(server.output()).not.toMatch(STACK_TRACE);
  });
});
