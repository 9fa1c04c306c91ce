import { randomUUID } from "node:crypto";
import openApi from "../../schema/openapi.json";
import { addAgent, attach } from "../support";
import { markedWorkspace } from "./marked-workspace";
import { setOutsiders } from "./support";

let ws, insider, outsider, stranger, team, agent, binding, shared, secret;
beforeAll(async () => {
  ({ ws, insider, outsider, stranger, team, agent, binding, shared, secret } = await markedWorkspace());
});

describe("a hidden, an absent and a malformed id get the same error, to the letter", () => {
  async function expectAlike(api, method, path, hiddenId, body?) {
    const [hidden, ...others] = await Promise.all(
      [hiddenId, randomUUID(), "malformed"].map(async (id) => {
        const sent = body && JSON.stringify(body).replace("{id}", id);
        const { status, body: answer } = await api.send(method, path.replace("{id}", id), sent);
        return { method, path, status, ...answer.error, request_id: null };
      }),
    );
    expect(hidden).toMatchObject({ method, path, status: 404 });
    expect(others).toEqual([hidden, hidden]);
  }

  test("from each route that reads or deletes, for another workspace's id", async () => {
    const { invite_id } = await ws.owner.post("/v1/invites", {
      email: `${randomUUID()}@people.example`,
      role: "member",
    });
    const slack = { kind: "slack", name: "Ops", url: `${ws.server.url}/never-sent` };
    const { webhook } = await ws.owner.post("/v1/webhooks", slack);
    const ids = {
      agent_id: agent.id,
      session_id: shared.id,
      team_id: team.id,
      key_id: agent.key.keyId,
      receipt_id: agent.receiptId,
      workspace_id: ws.id,
      invite_id,
      webhook_id: webhook.id,
    };
    for (const [template, operations] of Object.entries(openApi.paths)) {
      const [, name] = /\{(\w+)\}/.exec(template) ?? [];
      const path = template.replace(/\{\w+\}/g, (part) => (part === `{${name}}` ? "{id}" : insider.userId));
      for (const method of ["GET", "DELETE"].filter((each) => ids[name] && operations[each.toLowerCase()]))
        await expectAlike(stranger, method, path, ids[name]);
    }
    await expectAlike(stranger, "POST", "/v1/webhooks", team.id, { ...slack, team_id: "{id}" });
    await ws.owner.delete(`/v1/webhooks/${webhook.id}`);
  });

  test("where another workspace's id is named in a change to one's own", async () => {
    const ownTeam = (await stranger.post("/v1/teams", { name: "Own" })).team;
    const own = await addAgent(stranger, { teamId: ownTeam.id, profileId: "attached" });
    const { sessionId } = await attach(stranger);
    const { versions } = await insider.get(`/v1/agents/${agent.id}`);
    const [ofAgent, ofTeam, ofSession] = [`agents/${own.id}`, `teams/${ownTeam.id}`, `sessions/${sessionId}`];
    const { userId } = insider;
    // prettier-ignore
    for (const [method, path, id, body] of [
      ["PATCH", "members/{id}", userId, { role: "admin" }],
      ["POST", "members/{id}/password-reset", userId],
      ["POST", `${ofTeam}/members`, userId, { user_id: "{id}" }],
      ["DELETE", `${ofTeam}/members/{id}`, userId],
      ["POST", `${ofAgent}/admins`, userId, { user_id: "{id}" }],
      ["POST", `${ofAgent}/admins`, team.id, { team_id: "{id}" }],
      ["DELETE", `${ofAgent}/admins/users/{id}`, userId],
      ["DELETE", `${ofAgent}/admins/teams/{id}`, team.id],
      ["DELETE", `${ofAgent}/credential-bindings/{id}`, binding.id],
      ["PUT", `${ofAgent}/managing-team`, team.id, { team_id: "{id}" }],
      ["POST", `${ofAgent}/releases`, versions[0].id, { version_id: "{id}", runtime_profile_id: "attached" }],
      ["POST", `${ofAgent}/activate`, agent.releaseId, { release_id: "{id}", expected_revision: 0 }],
      ["POST", `${ofSession}/share`, userId, { scope: "people", user_ids: ["{id}"] }],
      ["POST", `${ofSession}/share`, team.id, { scope: "team", team_ids: ["{id}"] }],
      ["POST", `${ofSession}/answers`, shared.requestId, { request_id: "{id}", kind: "permission", action: "deny" }],
    ]) await expectAlike(stranger, method, `/v1/${path}`, id, body);
  });

  test("within a workspace, for a private session, its receipt and a hidden agent", async () => {
    await setOutsiders(ws, { agent_outsider_access: "none" });
    await expectAlike(ws.owner, "GET", "/v1/sessions/{id}", secret.id);
    await expectAlike(ws.owner, "GET", "/v1/receipts/{id}", secret.receiptId);
    await expectAlike(outsider, "GET", "/v1/agents/{id}", agent.id);
    await expectAlike(outsider, "GET", "/v1/receipts/{id}", agent.receiptId);
  });
});
