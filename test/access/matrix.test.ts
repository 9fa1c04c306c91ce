// The expected cells are written out here, so that the server's own table is not checked against itself.
import { addPerson, addTeam, attach, control, draftAgent, newWorkspace, releaseAgent } from "../support";
import { agentActions, finalChanges, sessionActions } from "./actions";
import { setOutsiders, share } from "./support";

const ALL = ["yes", "yes", "yes", "yes"];
const ADMINISTRATORS = ["owner", "admin", "creator", "assigned", "inAssignedTeam", "lead"];
const rows = (cells) => Object.fromEntries(ADMINISTRATORS.map((who) => [who, cells]));

const AGENT_COLUMNS = ["information", "readSettings", "changeSettings", "startSession"];
const agentMatrix = (outsider) => ({
  ...rows(ALL),
  teamMember: ["yes", "yes", 403, "yes"],
  outsider,
  otherWorkspace: [404, 404, 404, 404],
});

// The session is the starter's, who is outside its agent.
const SESSION_COLUMNS = ["see", "share", "answer", "control"];
const sessionMatrix = (outsider) => ({
  ...rows(["yes", 403, "yes", "yes"]),
  starter: ALL,
  teamMember: ["yes", 403, 403, "yes"],
  outsider,
  otherWorkspace: [404, 404, 404, 404],
});

let ws, people, teams, agent;

async function staffedAgent() {
  const { creator, assigned, owner } = people;
  const draft = await draftAgent(creator, { teamId: teams.responsible });
  const path = `/v1/agents/${draft.id}`;
  await owner.post(`${path}/admins`, { user_id: assigned.userId });
  await owner.post(`${path}/admins`, { team_id: teams.assigned });
  const bound = await owner.post(`${path}/credential-bindings`, { credential_ref: "crm" });
  return { ...draft, bindingId: bound.binding.id, receiptId: bound.receipt_id };
}

beforeAll(async () => {
  ws = await newWorkspace();
  people = { owner: ws.owner, admin: await addPerson(ws, "admin") };
  for (const who of ["creator", "assigned", "inAssignedTeam", "lead", "teamMember", "outsider", "starter"])
    people[who] = await addPerson(ws);
  const { creator, assigned, inAssignedTeam, lead, teamMember, outsider } = people;
  teams = {
    responsible: (await addTeam(ws, { members: [creator, teamMember], leads: [lead] })).id,
    assigned: (await addTeam(ws, { members: [inAssignedTeam] })).id,
    // Leading another team gives the outsider nothing.
    next: (await addTeam(ws, { members: [creator, assigned, inAssignedTeam], leads: [lead, outsider] })).id,
  };
  agent = await staffedAgent();
  await ws.owner.put(`/v1/agents/${agent.id}/github/settings`, {
    settings: { repositories: [], push_approval: true },
  });
  agent.releaseId = await releaseAgent(ws.owner, agent.id, "general");
  agent.keyId = (await ws.owner.key(["sessions:read"], { kind: "agent", agent_id: agent.id })).keyId;
  people.otherWorkspace = (await newWorkspace()).owner;
});

/** Has each person take each action by each API, and lists those whose outcome is not their cell's. */
async function wrongCells(matrix, columns, actionsFor) {
  async function walk(who, api) {
    const actions = await actionsFor();
    const outcomes = [];
    for (const [place, column] of columns.entries()) {
      for (const [name, action] of Object.entries(actions[column])) {
        const got = await action[api](people[who]);
        outcomes.push({ who, api, action: `${column}.${name}`, expected: matrix[who][place], got });
      }
    }
    return outcomes.filter(({ expected, got }) => expected !== got);
  }
  const walks = Object.keys(matrix).flatMap((who) => [walk(who, "v1"), walk(who, "graphql")]);
  return (await Promise.all(walks)).flat();
}

test.each([
  ["use", ["yes", 403, 403, "yes"]],
  ["view", ["yes", 403, 403, 403]],
  ["none", [404, 404, 403, 403]],
])(
  "with outsider access %s, everyone gets their cell for each action on an agent",
  async (setting, cells) => {
    await setOutsiders(ws, { agent_outsider_access: setting });
    const { creator, otherWorkspace, ...others } = people;
    const { session_id: sessionId } = await creator.post("/v1/sessions", {
      message: "hi",
      agent_release_id: agent.releaseId,
    });
    await share(creator, sessionId, "people", {
      user_ids: Object.values(others).map(({ userId }) => userId),
    });

    const wrong = await wrongCells(agentMatrix(cells), AGENT_COLUMNS, async () => {
      const actions = agentActions({ ...agent, sessionId, adminId: creator.userId });
      const spare = { ...(await staffedAgent()), adminId: ws.owner.userId, teamId: teams.next };
      return { ...actions, changeSettings: { ...actions.changeSettings, ...finalChanges(spare) } };
    });
    expect(wrong).toEqual([]);
    await control(creator, sessionId, "close");
  },
);

test.each([
  ["managing_team", [404, 404, 404, 404]],
  ["workspace", ["yes", 403, 403, "yes"]],
])(
  "with session visibility %s, everyone gets their cell for each action on a session",
  async (setting, cells) => {
    await setOutsiders(ws, { agent_outsider_access: "use", agent_outsider_session_visibility: setting });
    const wrong = await wrongCells(sessionMatrix(cells), SESSION_COLUMNS, async () => {
      const gate = await attach(people.starter, { agent_id: agent.id });
      await share(people.starter, gate.sessionId, "private");
      const { receipt_id: receiptId } = await share(people.starter, gate.sessionId, "workspace");
      const { request_id: requestId } = await gate.call("1", "send_invoice", {});
      return sessionActions({ id: gate.sessionId, requestId, receiptId });
    });
    expect(wrong).toEqual([]);
  },
);

test("a key is inside an agent only as a personal key with workspace:manage", async () => {
  const sessionScopes = ["sessions:read", "sessions:write", "sessions:approve", "sessions:control"];
  const { readSettings, changeSettings } = agentActions({ ...agent, adminId: people.creator.userId });
  const { issueKey, revokeKey, ...byKey } = changeSettings;
  const outcomes = async (key, ...groups) => {
    const actions = groups.flatMap((group) => Object.values(group));
    const all = await Promise.all(actions.flatMap(({ v1, graphql }) => [v1(key), graphql(key)]));
    return [...new Set(all.map((outcome) => (/FORBIDDEN scope$/.test(outcome) ? 403 : outcome)))];
  };

  const managing = await people.assigned.key([...sessionScopes, "workspace:manage"]);
  expect(await outcomes(managing, readSettings, byKey)).toEqual(["yes"]);
  expect(await outcomes(managing, [issueKey, revokeKey])).toEqual([403]);
  for (const more of [{}, { kind: "agent", agent_id: agent.id }]) {
    const key = await ws.owner.key(sessionScopes, more);
    expect(await outcomes(key, readSettings, changeSettings)).toEqual([403]);
  }
});
