import { addAgent, addPerson, addTeam, Api, attach, newWorkspace } from "../support";

let ws, team, agent;
beforeAll(async () => {
  ws = await newWorkspace();
  team = await addTeam(ws);
  agent = await addAgent(ws.owner, { teamId: team.id, profileId: "attached" });
});

async function resetPassword(person) {
  const { reset_token } = await ws.owner.post(`/v1/members/${person.userId}/password-reset`);
  await new Api(ws.server.url).post("/v1/auth/password", { reset_token, password: "another long password" });
}

test.each([
  ["logging out", (person) => person.post("/v1/auth/logout")],
  ["being disabled", (person) => ws.owner.post(`/v1/members/${person.userId}/disable`)],
  ["a password reset", resetPassword],
])("%s ends a login's open stream, which delivers nothing later", async (_, shutOut) => {
  const person = await addPerson(ws);
  await ws.owner.post(`/v1/teams/${team.id}/members`, { user_id: person.userId });
  const gate = await attach(ws.owner, { agent_id: agent.id });
  const events = await person.events(gate.sessionId);
  await gate.harmless("early-call");
  await events.next((item) => JSON.stringify(item).includes("early-call"));

  await shutOut(person);
  await gate.harmless("late-call");
  await events.ended;
  expect(JSON.stringify(events.items)).not.toContain("late-call");
});
