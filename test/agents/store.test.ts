// What only the database shows: the terms that a session copies.
import { once } from "node:events";
import { createServer } from "node:http";
import { addAgent, addTeam, atEnd, cardWith, newWorkspace, onPostgres } from "../support";
import { startSession } from "./support";

onPostgres("in the database", () => {
  let ws, owner, teamId;
  beforeAll(async () => {
    ws = await newWorkspace();
    owner = ws.owner;
    teamId = (await addTeam(ws)).id;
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
});
