import { addAgent, addPerson, addTeam, attach, eventually, newWorkspace } from "../support";
import { addWebhook, deliveryLog, logShows, status } from "./receivers";

let ws, owner, member, team, otherTeam, agent;

beforeAll(async () => {
  ws = await newWorkspace();
  owner = ws.owner;
  [member] = await Promise.all([addPerson(ws), addPerson(ws)]);
  [team, otherTeam] = await Promise.all([addTeam(ws, { members: [member] }), addTeam(ws)]);
  agent = await addAgent(owner, { teamId: team.id, name: "Deployer", profileId: "attached" });
});

const share = (gate, body) => owner.post(`/v1/sessions/${gate.sessionId}/share`, body);
const move = ({ id }, to) => owner.put(`/v1/agents/${id}/managing-team`, { team_id: to.id });
const told = async (hook, count = 1) => (await hook.received(count))[count - 1].json().data;

const WITHHELD = {
  summary: null,
  kind: null,
  tool: null,
  session_id: null,
  agent_id: null,
  agent_name: null,
};

test("of a private session, the workspace gets the link and nothing else", async () => {
  const [hook, slack] = [await addWebhook(owner), await addWebhook(owner, { kind: "slack" })];
  const gate = await attach(owner);
  const { request_id } = await gate.risky();
  expect(await told(hook)).toMatchObject({ request_id, ...WITHHELD });
  expect((await slack.received())[0].body.toString()).not.toContain("rm -rf");
  expect(await deliveryLog(member, hook)).toMatchObject([{ summary: null }]);
  expect(await deliveryLog(owner, hook)).toMatchObject([{ summary: "Run `rm -rf build`" }]);
  expect(await deliveryLog(await owner.key(["workspace:manage"]), hook)).toMatchObject([{ summary: null }]);

  await share(gate, { scope: "workspace" });
  await gate.risky("shared");
  expect(await told(hook, 2)).toMatchObject({ summary: "Run `rm -rf build`" });
});

test("an agent's team gets the summary, the workspace only the link, and another team nothing", async () => {
  const everyones = await addWebhook(owner);
  const teams = await addWebhook(owner, { team_id: team.id });
  const others = await addWebhook(owner, { team_id: otherTeam.id });
  await (await attach(owner)).risky();
  await (await attach(owner, { agent_id: agent.id })).risky();

  expect(await told(teams)).toMatchObject({ summary: "Run `rm -rf build`", agent_name: "Deployer" });
  expect(await told(everyones, 2)).toMatchObject(WITHHELD);
  expect(await deliveryLog(owner, teams)).toHaveLength(1);
  expect(await deliveryLog(owner, others)).toEqual([]);
});

test("a team with no members gets no summary", async () => {
  const hook = await addWebhook(owner, { team_id: otherTeam.id });
  const { id } = await addAgent(owner, { teamId: otherTeam.id, profileId: "attached" });
  await (await attach(owner, { agent_id: id })).risky();
  expect(await told(hook)).toMatchObject(WITHHELD);
});

test("a retry follows a change of access: the summary goes with the share, and the notice with the agent", async () => {
  const hook = await addWebhook(owner, { team_id: team.id }, status(503));
  const gate = await attach(owner, { agent_id: agent.id });
  await gate.risky();
  expect(await told(hook)).toMatchObject({ tool: "Bash" });
  await share(gate, { scope: "private" });
  await eventually(() => expect(hook.posts.at(-1).json().data).toMatchObject(WITHHELD));
  await move(agent, otherTeam);
  await logShows(owner, hook, [
    { state: "dropped", problem: "The receiver no longer hears of this session." },
  ]);
});
