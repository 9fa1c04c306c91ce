import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  addAgent,
  addPerson,
  addTeam,
  allow,
  Api,
  attach,
  bash,
  bootstrap,
  eventually,
  onPostgres,
  ROOT,
  startScript,
  toolResults,
} from "../support";
import { composeProject, composeServices, SECRETS } from "./compose";
import { EVENTS, INBOX, logLines, STACK_TRACE, testWith } from "./support";

describe("docker-compose.yml", () => {
  const config = (env) =>
    spawnSync("docker-compose", ["--env-file", "/dev/null", "config", "--quiet"], {
      cwd: ROOT,
      env: { PATH: process.env.PATH, ...env },
      encoding: "utf8",
    });

  testWith("docker-compose")("is valid, and has no default for either secret", () => {
    expect(config(SECRETS)).toMatchObject({ status: 0, stderr: "" });
    for (const name of Object.keys(SECRETS))
      expect(config({ ...SECRETS, [name]: "" }).stderr).toContain(`Put a random ${name}`);
  });

  test("checks every service's health, and relaxes the worker's confinement alone", () => {
    const services = Object.entries(composeServices());
    expect(services.filter(([, { healthcheck }]) => !healthcheck?.test)).toEqual([]);
    const relaxed = services.filter(([, { security_opt }]) => /unconfined/.test(security_opt));
    expect(relaxed.map(([name]) => name)).toEqual(["worker"]);
  });
});

onPostgres("the processes of docker-compose.yml, with two gateways and two of approvals", () => {
  let project, subgraphs, first, second, worker, ws, owner, agent;

  beforeAll(async () => {
    project = await composeProject();
    // They start together on an empty database, so they also race to migrate it.
    const started = ["access-control", "agents", "sessions", "approvals", "approvals", "gateway", "gateway"];
    const replicas = await Promise.all(started.map(project.up));
    subgraphs = Object.fromEntries(started.map((name, place) => [name, replicas[place]]));
    [first, second] = replicas.slice(-2);
    worker = await project.up("worker");
    const [, token] = await first.printsLine(/first owner at http:\/\/localhost:4000\/setup#(\S+)/);
    ws = await bootstrap({ url: first.url }, token);
    owner = ws.owner;
    agent = await addAgent(owner, { teamId: (await addTeam(ws)).id, name: "Builder", github: {} });
  }, 180_000);

  test("an agent that waits on one replica runs when a person answers on the other", async () => {
    const inbox = owner.subscribe(INBOX);
    await inbox.next(({ change }) => change === "SYNCED");
    const gate = await attach(owner.at(second.url), { agent_id: agent.id });
    const waiting = gate.risky("risky", { wait_seconds: 50 });

    const { request } = await inbox.next();
    expect(request.session).toEqual({ id: gate.sessionId, agent: { name: "Builder" } });
    const events = await owner.at(second.url).events(gate.sessionId);
    await allow(owner, gate.sessionId, request.id);

    expect(await waiting).toMatchObject({
      run: true,
      url: expect.stringContaining("http://localhost:4000/"),
    });
    await gate.report("risky");
    await events.next(({ event }) => event === "tool_result");
    expect(await inbox.next(({ change }) => change === "CLOSED")).toMatchObject({
      request: { id: request.id },
    });
  });

  testWith("bwrap")("a hosted call waits for its approval, and then runs in the worker", async () => {
    const inbox = owner.at(second.url).subscribe(INBOX);
    const sessionId = await startScript(owner, [bash("rm README.md")], { agent_release_id: agent.releaseId });
    const events = owner.at(second.url).subscribe(EVENTS, { id: sessionId });
    const { request } = await inbox.next((event) => event.request?.session.id === sessionId);
    const readme = join(project.volume, "workspaces", sessionId, "workspace/README.md");
    expect(existsSync(readme)).toBe(true);

    await allow(owner, sessionId, request.id);
    await events.next(({ type }) => type === "TOOL_RESULT");
    expect(await toolResults(owner, sessionId)).toMatchObject([{ is_error: false }]);
    expect(existsSync(readme)).toBe(false);
  });

  test("a subgraph's refusal keeps its code and details on its way through the gateway", async () => {
    const member = await addPerson(ws);
    expect(await member.refusal("POST", "/v1/teams", { name: "Mine" })).toBe("403 FORBIDDEN role");
    expect(await member.refusal("GET", `/v1/sessions/${crypto.randomUUID()}`)).toBe("404 NOT_FOUND");
    const { body } = await owner.send("POST", "/v1/teams", { name: " " });
    expect(body.error.details.issues).toMatchObject([{ path: "name" }]);
  });

  test("a subgraph guards _entities itself, whoever reaches it", async () => {
    const gate = await attach(owner);
    await gate.risky();
    const query = `query ($id: ID!) {
      _entities(representations: [{ __typename: "Session", id: $id }]) { ... on Session { pendingRequests { summary } } }
    }`;
    const ask = (api) => api.at(subgraphs.approvals.url).sendGraphql(query, { id: gate.sessionId });
    const reader = await owner.key(["sessions:read"]);
    const outsider = await (await addPerson(ws)).key(["sessions:read"]);

    expect((await ask(reader)).data._entities[0].pendingRequests).toHaveLength(1);
    for (const stranger of [
      outsider,
      gate.api,
      new Api(first.url),
      Api.bearer(first.url, SECRETS.WORKER_TOKEN),
    ])
      expect((await ask(stranger)).data).toEqual({ _entities: [null] });
  });

  test("a request keeps its id in the subgraph's log, and logging out clears the cookie", async () => {
    await new Api(subgraphs.sessions.url).send("POST", "/graphql", "{", { "x-request-id": "traced" });
    await eventually(() =>
      expect(logLines(subgraphs.sessions.output())).toContainEqual(
        expect.objectContaining({ requestId: "traced" }),
      ),
    );
    const login = await Api.login(second.url, owner.email, owner.password);
    const { headers } = await login.send("POST", "/v1/auth/logout");
    expect(headers.getSetCookie()).toEqual([expect.stringContaining("Max-Age=0")]);
  });

  test("a subgraph that is down gives 503 and no half of an answer, until it is back", async () => {
    const query = `{ sessions { nodes { id agent { name } } } }`;
    await (await attach(owner, { agent_id: agent.id })).risky();
    project.names.agents.cut();

    const { status, body, headers } = await owner.send("POST", "/graphql", { query });
    expect([status, headers.get("retry-after")]).toEqual([503, "1"]);
    expect(body).toEqual({
      data: null,
      errors: [expect.objectContaining({ extensions: { code: "BACKEND_UNAVAILABLE" } })],
    });
    expect(await owner.refusal("GET", "/v1/agents")).toBe("503 BACKEND_UNAVAILABLE");
    const inbox = owner.subscribe(INBOX);
    expect(await inbox.ended).toMatchObject({ code: 1013, reason: "BACKEND_UNAVAILABLE" });
    expect(inbox.items.filter(({ request }) => request?.session.agent)).toEqual([]);
    expect(await (await attach(owner)).harmless()).toMatchObject({ run: true });
    expect(first.output()).not.toMatch(STACK_TRACE);

    project.names.agents.add(subgraphs.agents.url);
    expect((await owner.graphql(query)).sessions.nodes).toContainEqual({
      id: expect.any(String),
      agent: { name: "Builder" },
    });
  });

  test("a worker is not ready while it cannot reach a gateway", async () => {
    project.names.gateway.cut();
    await eventually(async () => expect((await fetch(`${worker.url}/readyz`)).status).toBe(503));
    expect((await fetch(`${worker.url}/healthz`)).status).toBe(200);
  });

  test("each kind of process ends cleanly on SIGTERM", async () => {
    const ends = await Promise.all([worker, first, subgraphs.sessions].map((replica) => replica.stop()));
    expect(ends.map(({ code }) => code)).toEqual([0, 0, 0]);
  });
});
