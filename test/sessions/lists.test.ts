import {
  addAgent,
  addPerson,
  addTeam,
  attach,
  bash,
  cardWith,
  newWorkspace,
  openRequests,
  script,
  startScript,
  turnEnded,
} from "../support";

const SINCE = "since=2020-01-01T00:00:00Z";

let ws, lead, member, outsider, team, agent, waiting, finished, hidden;
beforeAll(async () => {
  ws = await newWorkspace();
  [lead, member, outsider] = await Promise.all([addPerson(ws), addPerson(ws), addPerson(ws)]);
  team = await addTeam(ws, { leads: [lead], members: [member] });
  agent = await addAgent(ws.owner, { teamId: team.id, card: cardWith({ credential_refs: ["tracker"] }) });
  const ofAgent = { agent_release_id: agent.releaseId };
  waiting = await startScript(member, [bash("rm README.md")], { ...ofAgent, title: "Fix 100% of the Build" });
  finished = await startScript(lead, [], {
    ...ofAgent,
    message: script([], { usage: { input_tokens: 70, output_tokens: 30 } }),
  });
  hidden = await attach(member);
  await Promise.all([openRequests(member, waiting), turnEnded(lead, finished)]);
});

const idsOf = async (api, query = "") => (await api.get(`/v1/sessions?${query}`)).items.map(({ id }) => id);

test("sessions are listed newest first, filtered, paged and counted", async () => {
  expect(await idsOf(member)).toEqual([hidden.sessionId, finished, waiting]);
  expect(await idsOf(member, "status=needs_input")).toEqual([waiting]);
  expect(await idsOf(member, `q=${encodeURIComponent(" 100% OF ")}`)).toEqual([waiting]);
  expect(await idsOf(member, "relation=shared")).toEqual([finished]);
  expect(await idsOf(member, "relation=administered")).toEqual([]);
  expect(await idsOf(lead, `relation=administered&agent_id=${agent.id}`)).toEqual([finished, waiting]);
  const { next_cursor } = await member.get("/v1/sessions?limit=2");
  expect(await member.get(`/v1/sessions?limit=2&cursor=${next_cursor}`)).toMatchObject({
    items: [{ id: waiting, agent: { id: agent.id, release_version_no: 1 } }],
    next_cursor: null,
  });
  expect(await member.get("/v1/sessions/counts?relation=started")).toEqual({
    counts: { queued: 0, running: 0, needs_input: 1, idle: 1, failed: 0, stopped: 0 },
    total: 2,
  });
});

test("an agent key lists only its own agent's sessions, and starts no others", async () => {
  const key = await lead.key(["sessions:read", "sessions:write"], { kind: "agent", agent_id: agent.id });
  expect(await key.refusal("GET", "/v1/sessions")).toBe("403 FORBIDDEN agent_ceiling");
  expect(await idsOf(key, `agent_id=${agent.id}`)).toEqual([finished, waiting]);
  expect(await key.refusal("POST", "/v1/sessions", { profile_id: "general", message: "hi" })).toBe(
    "403 FORBIDDEN agent_ceiling",
  );
});

test("an agent's summary and bindings count its sessions", async () => {
  expect((await lead.get("/v1/agents?include=summary")).items[0].summary).toMatchObject({
    needs_input_count: 1,
    running_count: 0,
  });
  expect((await lead.get(`/v1/agents/${agent.id}/credential-bindings`)).items).toMatchObject([
    { running_sessions: 2 },
  ]);
});

test("a share is its creator's to change, and takes the ids that its scope needs", async () => {
  const path = `/v1/sessions/${waiting}/share`;
  expect(await lead.get(path)).toMatchObject({
    scope: "workspace",
    revision: 0,
    audience_limited: true,
    updated_by: null,
  });
  const faults = [
    { scope: "people" },
    { scope: "team", user_ids: [lead.userId] },
    { scope: "private", team_ids: [team.id] },
  ];
  for (const fault of faults) expect(await member.refusal("POST", path, fault)).toBe("400 BAD_REQUEST");
  expect(
    await member.refusal("POST", path, { scope: "people", user_ids: [(await newWorkspace()).owner.userId] }),
  ).toBe("404 NOT_FOUND");
  expect(await ws.owner.refusal("POST", path, { scope: "private" })).toBe("403 FORBIDDEN role");

  const people = { scope: "people", user_ids: [outsider.userId] };
  expect((await member.post(path, { ...people, expected_revision: 0 })).share).toMatchObject({
    ...people,
    revision: 1,
    updated_by: member.userId,
  });
  expect((await member.post(path, people)).receipt_id).toBeNull();
  expect(await member.refusal("POST", path, { scope: "private", expected_revision: 0 })).toBe(
    "409 REVISION_CONFLICT",
  );
  expect([await idsOf(outsider), await idsOf(ws.owner)]).toEqual([[waiting], [finished]]);
});

test("usage totals count unseen sessions too, for those who may ask", async () => {
  expect(await lead.get(`/v1/sessions/${finished}/usage`)).toMatchObject({
    token_count: 100,
    cost: { kind: "unmetered", complete: true },
    queued_input_limit: 20,
  });
  expect(await ws.owner.get(`/v1/usage/summary?scope=installation&${SINCE}`)).toMatchObject({
    scope: "installation",
    session_count: 3,
    token_count: 100,
    cost_complete: true,
  });
  expect((await lead.get(`/v1/usage/summary?scope=agent&agent_id=${agent.id}&${SINCE}`)).session_count).toBe(
    2,
  );
  expect((await member.get(`/v1/usage/summary?scope=me&${SINCE}`)).session_count).toBe(2);
  expect(
    (await member.get(`/v1/usage/summary?scope=me&${SINCE}&until=2021-01-01T00:00:00Z`)).session_count,
  ).toBe(0);
  for (const kind of ["summary", "achievements"]) {
    expect(await lead.refusal("GET", `/v1/usage/${kind}?scope=installation&${SINCE}`)).toBe(
      "403 FORBIDDEN role",
    );
    expect(await member.refusal("GET", `/v1/usage/${kind}?scope=agent&agent_id=${agent.id}&${SINCE}`)).toBe(
      "403 FORBIDDEN role",
    );
    expect(await member.refusal("GET", `/v1/usage/${kind}?scope=agent&${SINCE}`)).toBe("400 BAD_REQUEST");
  }
  const range = `(scope: INSTALLATION, since: "2020-01-01T00:00:00Z")`;
  const { dailyCalls, dailyCosts } = await ws.owner.graphql(
    `{ dailyCalls${range} { asked medianAnswerSeconds } dailyCosts${range} { tokenCount } }`,
  );
  expect([dailyCalls, dailyCosts.at(-1)]).toEqual([
    [{ asked: 1, medianAnswerSeconds: null }],
    { tokenCount: 100 },
  ]);
});

test("each session's past requests come in pages of their own", async () => {
  const person = await addPerson(ws);
  const gates = [await attach(person), await attach(person)];
  const asked = [];
  for (const id of ["1", "2", "3"]) asked.push({ id: (await gates[0].risky(id)).request_id });
  await gates[0].harmless();
  await gates[0].cancel("1");
  const pagesAfter = async (after) => {
    const { sessions } = await person.graphql(
      `query ($after: String) { sessions(relation: STARTED) { nodes {
        requests(first: 2, after: $after) { totalCount nodes { id } pageInfo { nextCursor } } } } }`,
      { after },
    );
    return sessions.nodes.map(({ requests }) => requests);
  };

  const [none, first] = await pagesAfter(null);
  expect(none).toEqual({ totalCount: 0, nodes: [], pageInfo: { nextCursor: null } });
  expect(first).toMatchObject({ totalCount: 3, nodes: asked.slice(0, 2) });
  const [, rest] = await pagesAfter(first.pageInfo.nextCursor);
  expect(rest).toEqual({ totalCount: 3, nodes: asked.slice(2), pageInfo: { nextCursor: null } });
});
