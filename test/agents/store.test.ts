// What only the database shows: the terms that a session copies, and the statements that a page costs.
import { once } from "node:events";
import { createServer } from "node:http";
import { graphql } from "graphql";
import { Pool } from "pg";
import { RequestContext } from "../../schema/context";
import { buildSubgraph } from "../../schema/subgraph";
import { Queryable } from "../../store/queries";
import { agents } from "../../subgraphs/agents";
import { addAgent, addTeam, atEnd, cardWith, draftAgent, newWorkspace, onPostgres } from "../support";
import { startSession } from "./support";

onPostgres("in the database", () => {
  let ws, owner, teamId, store;
  let statements = 0;
  beforeAll(async () => {
    ws = await newWorkspace();
    owner = ws.owner;
    teamId = (await addTeam(ws)).id;
    const pool = new Pool({ connectionString: ws.server.databaseUrl });
    atEnd(() => pool.end());
    store = new Queryable((statement) => (statements++, pool.query(statement)));
  });

  async function termsOf(agent_release_id) {
    const { session_id } = await startSession(owner, { agent_release_id });
    return (await ws.server.sql("SELECT terms FROM sessions WHERE id = $1", [session_id]))[0].terms;
  }

  test("a new session has the repository tools and its granted repositories only while GitHub is on", async () => {
    await owner.put("/v1/repositories/docs", { url: `${ws.server.dataDir}/docs.git` });
    const { id, releaseId } = await addAgent(owner, {
      teamId,
      github: { repositories: ["sample-app", "docs"] },
    });
    expect(await termsOf(releaseId)).toMatchObject({
      tools: { repositoryTools: true },
      attachableRepositoryIds: ["docs"],
    });
    const turnOff = () => owner.put(`/v1/agents/${id}/github/enabled`, { enabled: false });
    expect(await turnOff()).toEqual({ enabled: false, receipt_id: expect.any(String) });
    expect((await turnOff()).receipt_id).toBeNull();
    expect(await termsOf(releaseId)).toMatchObject({
      tools: { repositoryTools: false },
      attachableRepositoryIds: [],
    });
  });

  test("a session reaches a server that needs a credential only if its card names it", async () => {
    const server = createServer((_, response) => response.writeHead(503).end()).listen(0, "127.0.0.1");
    atEnd(() => server.close());
    await once(server, "listening");
    const url = `http://127.0.0.1:${server.address().port}`;
    await owner.put("/v1/mcp-servers/open", { url });
    await owner.put("/v1/mcp-servers/crm", { url, credential_ref: "crm-token" });

    const [naming, silent] = [
      await addAgent(owner, { teamId, card: cardWith({ credential_refs: ["crm-token"] }) }),
      await addAgent(owner, { teamId }),
    ];
    await owner.post(`/v1/agents/${silent.id}/credential-bindings`, { credential_ref: "crm-token" });
    expect((await termsOf(naming.releaseId)).tools.reachableServers).toEqual(["crm", "open"]);
    expect((await termsOf(silent.releaseId)).tools.reachableServers).toEqual(["open"]);
  });

  test("a page of 100 agents, with summaries and settings, takes as many statements as a page of one", async () => {
    await Promise.all(Array.from({ length: 100 }, () => draftAgent(owner, { teamId })));
    const { secret } = await owner.key(["workspace:manage"]);
    const { schema } = buildSubgraph(agents);
    const costOf = async (size) => {
      const contextValue = await RequestContext.create(
        { store, settings: {} },
        { credential: { source: "header", secret } },
      );
      statements = 0;
      const source = `{ agents(first: ${size}) { nodes {
        responsibleTeamName viewerCan { changeSettings } summary { administratorNames boundCredentialRefs }
        settings { latestVersion { id } activeRelease { label } } } } }`;
      const { data, errors } = await graphql({ schema, source, contextValue });
      expect(errors).toBeUndefined();
      expect(data.agents.nodes.filter(({ summary }) => summary)).toHaveLength(size);
      return statements;
    };
    expect(await costOf(100)).toBe(await costOf(1));
  });
});
