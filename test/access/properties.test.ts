// In random workspaces, the directives, the lists, the counts and a model of a few lines must agree.
import fc from "fast-check";
import { addAgent, addPerson, addTeam, attach, newWorkspace, openRequests } from "../support";
import { setOutsiders, share } from "./support";

const [PEOPLE, TEAMS, AGENTS, SESSIONS] = [5, 3, 4, 12];
const WORKSPACES = 5;
const HOLDING = TEAMS;
const SETTINGS = ["use", "view", "none"].flatMap((access) =>
  ["managing_team", "workspace"].map((visibility) => ({ access, visibility })),
);

// prettier-ignore
function model({ people, agents }, { access, visibility }, who) {
  const { role, teams } = people[who];
  const inAny = (named) => named.some((team) => teams[team]);
  const administers = (a) => role !== "member" || a.people.includes(who) || inAny(a.teams) || teams[a.team] === "lead";
  const inside = (a) => administers(a) || inAny([a.team]);
  const starts = (a) => inside(a) || access === "use";
  const knows = (a) => !a.archived && (inside(a) || access !== "none");
  const reaches = (a) => !a || a.team === HOLDING || visibility === "workspace" || inside(a);
  const named = (s) => ({ people: s.people.includes(who), team: inAny(s.teams), workspace: reaches(agents[s.agent]) });
  const sees = (s) => s.creator === who || Boolean(named(s)[s.scope]);
  const answers = (s) => s.creator === who || role !== "member" || (s.agent !== null && administers(agents[s.agent]));
  return { administers, inside, starts, knows, sees, answers };
}

const upTo = (count) => [...Array(count).keys()];
const index = (count) => fc.integer({ min: 0, max: count - 1 });
const few = (count, minLength) => fc.uniqueArray(index(count), { minLength, maxLength: minLength + 1 });
const exactly = (count, item) => fc.array(item, { minLength: count, maxLength: count });
const teamRoles = exactly(TEAMS, fc.constantFrom(null, null, null, "member", "member", "lead"));
const person = (role) => fc.record({ role, teams: teamRoles, byKey: fc.boolean() });

const workspace = fc.record({
  people: fc
    .tuple(
      person(fc.constant("owner")),
      exactly(PEOPLE - 1, person(fc.constantFrom("admin", "member", "member", "member", "member"))),
    )
    .map((all) => all.flat()),
  agents: exactly(
    AGENTS,
    fc.record({
      team: index(TEAMS + 1),
      people: few(PEOPLE, 0),
      teams: few(TEAMS, 0),
      archived: fc.constantFrom(false, false, false, true),
    }),
  ),
  sessions: exactly(
    SESSIONS,
    fc.record({
      creator: index(PEOPLE),
      agent: fc.option(index(AGENTS)),
      scope: fc.constantFrom("private", "people", "team", "workspace", "workspace", "workspace"),
      people: few(PEOPLE, 1),
      teams: few(TEAMS, 1),
    }),
  ),
});

async function build({ people, agents, sessions }) {
  const ws = await newWorkspace();
  const { owner } = ws;
  const logins = [owner, ...(await Promise.all(people.slice(1).map(({ role }) => addPerson(ws, role))))];
  const holding = (await owner.get("/v1/teams")).items[0];
  const withRole = (team, role) => logins.filter((_, who) => people[who].teams[team] === role);
  const made = upTo(TEAMS).map((team) =>
    addTeam(ws, { members: withRole(team, "member"), leads: withRole(team, "lead") }),
  );
  const teamIds = [...(await Promise.all(made)), holding].map(({ id }) => id);

  async function buildAgent(agent) {
    const { id } = await addAgent(owner, { teamId: teamIds[agent.team], profileId: "attached" });
    for (const who of agent.people)
      await owner.post(`/v1/agents/${id}/admins`, { user_id: logins[who].userId });
    for (const team of agent.teams) await owner.post(`/v1/agents/${id}/admins`, { team_id: teamIds[team] });
    return id;
  }
  const agentIds = await Promise.all(agents.map(buildAgent));

  async function buildSession({ creator, agent, scope, ...named }) {
    const gate = await attach(logins[creator], { agent_id: agentIds[agent] });
    await gate.risky();
    await share(logins[creator], gate.sessionId, scope, {
      ...(scope === "people" && { user_ids: named.people.map((who) => logins[who].userId) }),
      ...(scope === "team" && { team_ids: named.teams.map((team) => teamIds[team]) }),
    });
    return gate.sessionId;
  }
  const sessionIds = await Promise.all(sessions.map(buildSession));

  for (const id of agentIds.filter((_, n) => agents[n].archived)) await owner.delete(`/v1/agents/${id}`);
  // A sweep closes an archived agent's requests, soon afterwards.
  for (const [n, { agent, creator }] of sessions.entries())
    if (agents[agent]?.archived) await openRequests(logins[creator], sessionIds[n], 0);
  const scopes = ["sessions:read", "sessions:write", "sessions:approve", "workspace:manage"];
  const apis = await Promise.all(logins.map((login, who) => (people[who].byKey ? login.key(scopes) : login)));
  return { ws, apis, agentIds, sessionIds };
}

const each = (count, text) => upTo(count).map(text).join(" ");
const VIEW = `query (${each(AGENTS, (n) => `$a${n}: ID!`)} ${each(SESSIONS, (n) => `$s${n}: ID!`)}) {
  ${each(AGENTS, (n) => `agent${n}: agent(id: $a${n}) { viewerCan { changeSettings startSession } }`)}
  ${each(AGENTS, (n) => `settings${n}: agentSettings(agentId: $a${n}) { __typename }`)}
  ${each(SESSIONS, (n) => `session${n}: session(id: $s${n}) { answerable }`)}
  agents { totalCount nodes { id summary { releaseLabel } } }
  administeredAgents { id }
  agentCounts { all administered }
  sessions { totalCount nodes { id } }
  sessionCounts { total }
  pendingRequests { totalCount nodes { sessionId } }
}`;

/** What the server shows a person, with each agent and session as its place in the workspace. */
async function observe(api, { agentIds, sessionIds }) {
  const variables = Object.fromEntries([
    ...agentIds.map((id, n) => [`a${n}`, id]),
    ...sessionIds.map((id, n) => [`s${n}`, id]),
  ]);
  const { data } = await api.sendGraphql(VIEW, variables);
  const where = (count, prefix, test = (_found) => true) =>
    upTo(count).filter((n) => data[prefix + n] && test(data[prefix + n]));
  const among = (ids, nodes) =>
    nodes.map(({ id, sessionId }) => ids.indexOf(id ?? sessionId)).sort((a, b) => a - b);
  const { agents, agentCounts, sessions, pendingRequests } = data;
  return {
    knows: [where(AGENTS, "agent"), among(agentIds, agents.nodes), agents.totalCount, agentCounts.all],
    inside: [
      where(AGENTS, "settings"),
      among(
        agentIds,
        agents.nodes.filter(({ summary }) => summary),
      ),
    ],
    administers: [
      where(AGENTS, "agent", ({ viewerCan }) => viewerCan.changeSettings),
      among(agentIds, data.administeredAgents),
      agentCounts.administered,
    ],
    starts: where(AGENTS, "agent", ({ viewerCan }) => viewerCan.startSession),
    sees: [
      where(SESSIONS, "session"),
      among(sessionIds, sessions.nodes),
      sessions.totalCount,
      data.sessionCounts.total,
    ],
    inbox: [among(sessionIds, pendingRequests.nodes), pendingRequests.totalCount],
    answers: where(SESSIONS, "session", ({ answerable }) => answerable),
  };
}

function predict(plan, settings, who) {
  const may = model(plan, settings, who);
  const agents = (test) => upTo(AGENTS).filter((n) => may.knows(plan.agents[n]) && test(plan.agents[n]));
  const sessions = (test) =>
    upTo(SESSIONS).filter((n) => may.sees(plan.sessions[n]) && test(plan.sessions[n]));
  const [known, inside, administered] = [may.knows, may.inside, may.administers].map(agents);
  const seen = sessions(may.sees);
  const waiting = sessions(({ agent }) => !plan.agents[agent]?.archived);
  return {
    knows: [known, known, known.length, known.length],
    inside: [inside, inside],
    administers: [administered, administered, administered.length],
    starts: agents(may.starts),
    sees: [seen, seen, seen.length, seen.length],
    inbox: [waiting, waiting.length],
    answers: sessions(may.answers),
  };
}

test("every person is shown what the model says of every agent and session, under every setting", async () => {
  const agrees = fc.asyncProperty(workspace, async (plan) => {
    const built = await build(plan);
    for (const settings of SETTINGS) {
      await setOutsiders(built.ws, {
        agent_outsider_access: settings.access,
        agent_outsider_session_visibility: settings.visibility,
      });
      const shown = await Promise.all(built.apis.map((api) => observe(api, built)));
      expect({ settings, shown }).toEqual({
        settings,
        shown: upTo(PEOPLE).map((who) => predict(plan, settings, who)),
      });
    }
  });
  await fc.assert(agrees, { seed: 8, numRuns: WORKSPACES, unbiased: true, endOnFailure: true });
}, 180_000);
