import { addOperatorProfile } from "../agents/support";
import { addAgent, addTeam, attach, cardWith, newWorkspace } from "../support";

let ws;
beforeAll(async () => {
  ws = await newWorkspace();
});

const refusalOf = (body) => ws.owner.refusal("POST", "/v1/attached-sessions", body);

async function expectFoundAgain({ sessionId }, body) {
  const again = await attach(ws.owner, body);
  expect(again.sessionId).toBe(sessionId);
  expect(await again.harmless()).toMatchObject({ run: true });
}

test("an open session is found again after its agent's binding is removed, which blocks only new ones", async () => {
  const { id, slug } = await addAgent(ws.owner, {
    teamId: (await addTeam(ws)).id,
    card: cardWith({ credential_refs: ["crm"] }),
    profileId: "attached",
  });
  const body = { agent_slug: slug, external_id: "unbound" };
  const first = await attach(ws.owner, body);
  const bindings = `/v1/agents/${id}/credential-bindings`;
  await ws.owner.delete(`${bindings}/${(await ws.owner.get(bindings)).items[0].id}`);

  await expectFoundAgain(first, body);
  expect(await refusalOf({ ...body, external_id: "new" })).toBe("409 CREDENTIAL_UNBOUND credential_unbound");
  expect(await refusalOf({ external_id: "unbound" })).toBe("409 ALREADY_EXISTS");
  expect(await refusalOf({ ...body, profile_id: "general" })).toBe("409 ALREADY_EXISTS");
});

test("it is found again on a retired profile, and not on a blocked one", async () => {
  const { id } = await addOperatorProfile(ws.owner);
  const body = { profile_id: id, external_id: "retired" };
  const first = await attach(ws.owner, body);
  await ws.owner.post(`/v1/installation-profiles/${id}/retire`);

  await expectFoundAgain(first, body);
  expect(await refusalOf({ ...body, external_id: "new" })).toBe("422 UNSUPPORTED_CAPABILITY");
  await ws.owner.post(`/v1/installation-profiles/${id}/block`);
  expect(await refusalOf(body)).toBe("409 PROFILE_BLOCKED");
});
