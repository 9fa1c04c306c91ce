// Uses every table through the API. A new table needs a few lines here before the next release is recorded.
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { temporaryFolder } from "../server/support";
import {
  addAgent,
  addPerson,
  addTeam,
  allow,
  Api,
  atEnd,
  attach,
  bash,
  cardWith,
  deny,
  eventually,
  newEmail,
  openRequests,
  script,
  turnEnded,
} from "../support";
import { addProfile, commit, makeRemote, PUSH } from "../worker/remotes";

async function addPeople(ws) {
  const [lead, forgetful] = [await addPerson(ws), await addPerson(ws, "admin")];
  await ws.owner.post(`/v1/members/${forgetful.userId}/password-reset`);
  await ws.owner.post("/v1/invites", { email: newEmail(), role: "member" });
  await new Api(ws.server.url).send("POST", "/v1/auth/login", {
    email: lead.email,
    password: "not the password",
  });
  return { lead, team: await addTeam(ws, { name: "Plattform – 平台", leads: [lead] }) };
}

async function addRegistries(owner) {
  await owner.put("/v1/tools/mcp__crm__create", {
    operation: "create",
    summary_template: "Create '{title}'",
  });
  await owner.put("/v1/mcp-servers/crm", { url: "https://crm.example/mcp", credential_ref: "crm-token" });
  const shop = { url: makeRemote(join(temporaryFolder(), "shop")).folder };
  await owner.post(`/v1/installation-profiles/${await addProfile(owner, { shop })}/retire`);
  return addProfile(owner, { shop });
}

async function addWebhook(owner) {
  const receiver = createServer((_, response) => response.end()).listen(0, "127.0.0.1");
  await once(receiver, "listening");
  atEnd(() => receiver.close().closeAllConnections());
  await owner.post("/v1/webhooks", {
    kind: "signed",
    name: "Pager",
    url: `http://127.0.0.1:${receiver.address().port}/`,
  });
  await owner.get("/v1/web-push");
}

/** A turn with a call of each outcome: allowed, blocked, denied, and an approved push. */
async function playHosted(owner, start) {
  const id = (await owner.send(...start)).body.session_id;
  for (let kind; kind !== "push";) {
    const [{ request_id, input, ...request }] = await openRequests(owner, id);
    ({ kind } = request);
    if (input.command === "rm hello.txt") await deny(owner, id, request_id, "Keep it.");
    else await allow(owner, id, request_id, { kind });
  }
  expect((await turnEnded(owner, id)).status).toBe("completed");
  return id;
}

async function playAttached(owner) {
  const gate = await attach(owner);
  await gate.api.post("/gate/tools", { server: "crm", tools: [{ name: "create" }] });
  await allow(owner, gate.sessionId, (await gate.risky()).request_id, { remember: true });
  await gate.risky();
  await gate.report("risky", { content: "a NUL \u0000, a 'quote', a \\ and a\nnew line" });
}

/** Returns the request that started a session, and the paths whose answers no passing of time changes. */
export async function populate(ws) {
  const { owner } = ws;
  const { lead, team } = await addPeople(ws);
  const profileId = await addRegistries(owner);
  await addWebhook(owner);
  const card = cardWith({ credential_refs: ["crm-token"] });
  const agent = await addAgent(owner, {
    teamId: team.id,
    profileId,
    card,
    github: { repositories: ["shop"] },
  });
  await owner.post(`/v1/agents/${agent.id}/admins`, { user_id: lead.userId });

  const message = script([commit("a"), { tool: "WebFetch" }, bash("rm hello.txt"), PUSH]);
  const start = [
    "POST",
    "/v1/sessions",
    { message, agent_release_id: agent.releaseId },
    { "idempotency-key": "recorded" },
  ];
  const sessionId = await playHosted(owner, start);
  await playAttached(owner);
  await eventually(async () => expect((await owner.get("/v1/notices?state=pending")).items).toEqual([]));
  await owner.get("/v1/audit");

  const paths = [
    ...["members", `teams/${team.id}`, "tools", "mcp-servers/crm/tools", "repositories/shop", "webhooks"].map(
      (path) => `/v1/${path}`,
    ),
    ...["", "/admins", "/github"].map((path) => `/v1/agents/${agent.id}${path}`),
    ...["", "/turns/1", "/share", "/push-requests"].map((path) => `/v1/sessions/${sessionId}${path}`),
  ];
  return { start, sessionId, agentId: agent.id, paths };
}
