import { createGatewayServer } from "../../gateway/gateway-server";
import { addAgent, addTeam, attach, cardWith, draftAgent, newWorkspace, onPostgres } from "../support";
import { serveBeside } from "./support";

const RELEASED = 5;

const AGENTS = `query ($first: Int) { page: agents(first: $first) { totalCount items: nodes {
  responsibleTeam { name memberCount } viewerCan { changeSettings } runningCount needsInputCount
  summary { administratorNames boundCredentialRefs version { versionNo } }
  settings { latestVersion { id } activeRelease { label } administrators { users { email } } credentialBindings { runningSessions } }
} } }`;

const SESSIONS = `query ($first: Int) { page: sessions(first: $first) { totalCount items: nodes {
  status createdBy { displayName } share { scope } usage { costUsd } viewerCanShare answerable
  agent { name responsibleTeam { name } } agentSummary { name }
  pendingRequests { id summary answerable expiresAt answers { decision } session { title } }
  requests(first: 5) { totalCount nodes { state } }
} } }`;

onPostgres("through the whole gateway, a page of 100 takes as many SQL statements as a page of one", () => {
  let api, statements;
  beforeAll(async () => {
    const ws = await newWorkspace();
    const teams = await Promise.all([addTeam(ws), addTeam(ws)]);
    const many = (count, make) => Promise.all(Array.from({ length: count }, (_, n) => make(n)));
    const card = cardWith({ credential_refs: ["crm"] });
    const released = await many(RELEASED, (n) =>
      addAgent(ws.owner, { teamId: teams[n % 2].id, card, profileId: "attached" }),
    );
    await many(100 - RELEASED, (n) => draftAgent(ws.owner, { teamId: teams[n % 2].id }));
    await many(100, async (n) => (await attach(ws.owner, { agent_id: released[n % RELEASED].id })).risky());

    const gateway = await serveBeside(ws, createGatewayServer);
    api = ws.owner.at(gateway.url);
    statements = gateway.statements;
  });

  const byGraphql = (query) => async (first) => (await api.graphql(query, { first })).page;
  test.each([
    ["of agents with summaries and settings", byGraphql(AGENTS), "summary"],
    [
      "of agents with summaries, on /v1",
      (limit) => api.get(`/v1/agents?include=summary&limit=${limit}`),
      "summary",
    ],
    ["of sessions with agents and requests", byGraphql(SESSIONS), "pendingRequests.0.summary"],
    ["of sessions, on /v1", (limit) => api.get(`/v1/sessions?limit=${limit}`), "agent.name"],
  ])("%s", async (_, readPage, filled) => {
    async function statementsFor(size) {
      statements.length = 0;
      const { items } = await readPage(size);
      expect(items).toHaveLength(size);
      for (const item of items) expect(item).toHaveProperty(filled, expect.anything());
      return statements.toSorted();
    }
    const forOne = await statementsFor(1);
    expect(forOne).not.toEqual([]);
    expect(await statementsFor(100)).toEqual(forOne);
  });
});
