import { addAgent, addPerson, addTeam, Api, attach, newWorkspace, startServer } from "../support";
import { setOutsiders, share } from "./support";

const EVENTS = `subscription ($id: ID!, $after: String) { sessionEvents(sessionId: $id, after: $after, types: [TOOL_RESULT]) {
  cursor ... on ToolResultEvent { isError content } } }`;
const INBOX = `subscription { pendingRequestEvents { change request { id summary answerable session { id agent { name } } } } }`;

let ws, team, agent;
beforeAll(async () => {
  ws = await newWorkspace(await startServer({ env: { TEST_NO_POLLING: "1" }, args: ["--no-worker"] }));
  team = await addTeam(ws);
  agent = await addAgent(ws.owner, { teamId: team.id, profileId: "attached" });
});
afterEach(() => setOutsiders(ws, { agent_outsider_session_visibility: "managing_team" }));

const join = ({ userId }, { id } = team) => ws.owner.post(`/v1/teams/${id}/members`, { user_id: userId });
const setRole = ({ userId }, role) => ws.owner.patch(`/v1/members/${userId}`, { role });

async function finishCall(gate, content) {
  await gate.harmless(content);
  await gate.report(content, { content });
}

/**
 * Opens every kind of stream on two sessions, and takes access away. The busy session has an event right
 * after that. The quiet one has none, so that only the change of access can wake its streams.
 */
async function shutOut(api, takeAway) {
  const [quiet, busy] = await Promise.all([1, 2].map(() => attach(ws.owner, { agent_id: agent.id })));
  const inbox = api.subscribe(INBOX);
  await inbox.next(({ change }) => change === "SYNCED");
  const streams = [];
  for (const gate of [quiet, busy]) {
    streams.push(await api.events(gate.sessionId), api.subscribe(EVENTS, { id: gate.sessionId }));
    await finishCall(gate, "early-event");
  }
  const { request_id } = await quiet.risky();
  await inbox.next(({ request }) => request?.id === request_id);
  for (const stream of streams) await stream.next((item) => JSON.stringify(item).includes("early-event"));

  await takeAway([quiet.sessionId, busy.sessionId]);
  await finishCall(busy, "late-event");
  const ends = await Promise.all(streams.map(({ ended }) => ended));
  expect(ends).toEqual(streams.map(() => undefined));
  expect(JSON.stringify(streams.map(({ items }) => items))).not.toContain("late-event");
  return { inbox, requestId: request_id, busy };
}

// prettier-ignore
test.each([
  ["leaving the team", join, ({ userId }) => ws.owner.delete(`/v1/teams/${team.id}/members/${userId}`)],
  ["a narrowed share", join, (_, sessionIds) => Promise.all(sessionIds.map((id) => share(ws.owner, id, "private")))],
  ["an admin's demotion", (person) => setRole(person, "admin"), (person) => setRole(person, "member")],
  [
    "the end of an assignment",
    ({ userId }) => ws.owner.post(`/v1/agents/${agent.id}/admins`, { user_id: userId }),
    ({ userId }) => ws.owner.delete(`/v1/agents/${agent.id}/admins/users/${userId}`),
  ],
  [
    "a changed setting",
    () => setOutsiders(ws, { agent_outsider_session_visibility: "workspace" }),
    () => setOutsiders(ws, { agent_outsider_session_visibility: "managing_team" }),
  ],
  [
    "a new responsible team",
    join,
    async () => ws.owner.put(`/v1/agents/${agent.id}/managing-team`, { team_id: (team = await addTeam(ws)).id }),
  ],
])("%s ends a session's streams with no later event, and the inbox drops its requests", async (_, grant, takeAway) => {
  const person = await addPerson(ws);
  await grant(person);
  const { inbox, requestId, busy } = await shutOut(person, (ids) => takeAway(person, ids));
  const dropped = inbox.next(({ request }) => request?.id === requestId);
  expect(await dropped).toMatchObject({
    change: "CLOSED",
    request: { answerable: false, session: null },
  });

  const hidden = await busy.risky();
  const own = await (await attach(person)).risky();
  await inbox.next(({ request }) => request?.id === own.request_id);
  expect(JSON.stringify(inbox.items)).not.toContain(hidden.request_id);
  inbox.close();
});

async function resetPassword({ userId }) {
  const { reset_token } = await ws.owner.post(`/v1/members/${userId}/password-reset`);
  await new Api(ws.server.url).post("/v1/auth/password", { reset_token, password: "another long password" });
}

const byLogin = (person) => person;
const byKey = (person) => person.key(["sessions:read"]);
const byAgentKey = () => ws.owner.key(["sessions:read"], { kind: "agent", agent_id: agent.id });
const disable = ({ userId }) => ws.owner.post(`/v1/members/${userId}/disable`);

test.each([
  ["logging out", byLogin, (person) => person.post("/v1/auth/logout")],
  ["a password reset", byLogin, resetPassword],
  ["disabling its person", byLogin, disable],
  ["disabling a key's person", byKey, disable],
  ["revoking a personal key", byKey, (person, { keyId }) => person.delete(`/v1/api-keys/${keyId}`)],
  ["revoking an agent key", byAgentKey, (_, { keyId }) => ws.owner.delete(`/v1/api-keys/${keyId}`)],
])("%s ends all of a credential's streams, with no later event", async (_, credentialOf, end) => {
  const person = await addPerson(ws);
  await join(person);
  const api = await credentialOf(person);
  const { inbox } = await shutOut(api, () => end(person, api));
  expect(await inbox.ended).toBeUndefined();
});
