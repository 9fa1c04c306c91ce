import { createSubgraphServer } from "../../gateway/subgraph-server";
import { SUBGRAPHS } from "../../gateway/subgraphs";
import { Api, onPostgres } from "../support";
import { markedWorkspace } from "./marked-workspace";
import { firstRefusal, serveBeside, setOutsiders } from "./support";

onPostgres("`_entities`, sent straight to a subgraph", () => {
  let ws, outsider, stranger, team, agent, binding, unshared;
  beforeAll(async () => {
    ({ ws, outsider, stranger, team, agent, binding, unshared } = await markedWorkspace());
    await setOutsiders(ws, { agent_outsider_access: "none" });
  });

  // prettier-ignore
  test.each([
    ["access-control", "Team", "members { email }", () => team],
    ["agents", "Agent", "description", () => agent],
    ["agents", "CredentialBinding", "credentialRef", () => binding],
    ["sessions", "Agent", "needsInputCount", () => agent],
    ["sessions", "CredentialBinding", "runningSessions", () => binding],
    ["sessions", "Session", "title", () => unshared],
    ["approvals", "Session", "pendingRequests { summary }", () => unshared],
    ["access-control", "AuditEntry", "action", () => ({ id: "1" })],
    ["approvals", "AuditEntry", "call { summary }", () => ({ id: "1" })],
  ])("%s gives its part of the entity %s only to those who may see it", async (name, __typename, fields, entity) => {
    const subgraph = SUBGRAPHS.find((candidate) => candidate.name === name);
    const { url } = await serveBeside(ws, (services) => createSubgraphServer(subgraph, services));
    const keyOf = async (person) => (await person.key(["sessions:read", "workspace:manage"])).at(url);
    // All but the id is the sender's own claim.
    const sent = [{ __typename, id: entity().id, workspaceId: ws.id, createdByUserId: outsider.userId }];
    const ask = (api) =>
      api.sendGraphql(`query ($sent: [_Any!]!) { _entities(representations: $sent) { ... on ${__typename} { ${fields} } } }`, { sent });

    expect((await ask(await keyOf(ws.owner))).data._entities).toEqual([expect.anything()]);
    expect((await ask(await keyOf(outsider))).data._entities).toEqual([null]);
    const anonymous = await ask(new Api(url));
    expect([firstRefusal(anonymous), anonymous.data._entities]).toEqual(["UNAUTHORIZED", [null]]);
    // Each workspace numbers its own audit entries.
    if (__typename !== "AuditEntry") expect((await ask(await keyOf(stranger))).data._entities).toEqual([null]);
  });
});
