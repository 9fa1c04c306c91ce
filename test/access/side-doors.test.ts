// What a caller may not see carries a marker, and no way round the front door may show one.
import { crawler } from "./crawl";
import { markedWorkspace } from "./marked-workspace";
import { firstRefusal, setOutsiders } from "./support";

const ALL_MARKERS = ["information", "private", "settings", "unshared"];
const markersIn = (shown) => ALL_MARKERS.filter((name) => JSON.stringify(shown).includes(`${name}-marker`));

let ws, insider, outsider, stranger, team, agent, shared, unshared, secret;
beforeAll(async () => {
  ({ ws, insider, outsider, stranger, team, agent, shared, unshared, secret } = await markedWorkspace());
});
beforeEach(() => setOutsiders(ws, { agent_outsider_access: "use" }));

test("no field of the graph, by any way to its type, shows a caller more than they may see", async () => {
  const crawl = await crawler(insider, [
    ...[unshared, secret].flatMap(({ id, requestId }) => [
      `session(id: "${id}")`,
      `request(id: "${requestId}")`,
    ]),
    ...[agent, secret].map(({ receiptId }) => `receipt(id: "${receiptId}")`),
    `agent(id: "${agent.id}")`,
    `agentSettings(agentId: "${agent.id}")`,
    `agentQuestionReport(agentId: "${agent.id}")`,
    `sessions(agentId: "${agent.id}")`,
    `achievements(scope: AGENT, agentId: "${agent.id}", since: "2020-01-01T00:00:00Z")`,
    `team(id: "${team.id}")`,
  ]);
  const shownTo = async (api) => markersIn(await crawl(api));

  expect(await shownTo(insider)).toEqual(ALL_MARKERS);
  expect(await shownTo(ws.owner)).toEqual(["information", "settings", "unshared"]);
  expect(await shownTo(agent.key)).toEqual(["information", "unshared"]);
  expect(await shownTo(await insider.key(["sessions:read"]))).toEqual(["information", "private", "unshared"]);
  expect(await shownTo(outsider)).toEqual(["information"]);
  expect(await shownTo(stranger)).toEqual([]);
  await setOutsiders(ws, { agent_outsider_access: "none" });
  expect(await shownTo(outsider)).toEqual([]);
});

test("a shared session leads to its agent's settings by no nested field, alias or fragment", async () => {
  const query = `query ($id: ID!) { session(id: $id) { title a: agent { name ...Parts } } }
    fragment Parts on Agent { s: settings { ...Bound } ... on Agent { b: settings { ...Bound } summary { boundCredentialRefs } } }
    fragment Bound on AgentSettings { credentialBindings { credentialRef } }`;
  const ask = (api) => api.sendGraphql(query, { id: shared.id });
  expect(markersIn(await ask(insider))).toEqual(["settings"]);

  const refused = await ask(outsider);
  expect(refused.data.session).toEqual({
    title: "shared",
    a: { name: agent.slug, s: null, b: null, summary: null },
  });
  expect(firstRefusal(refused)).toBe("FORBIDDEN role");

  await setOutsiders(ws, { agent_outsider_access: "none" });
  expect(await ask(outsider)).toEqual({ data: { session: { title: "shared", a: null } } });
  expect(await outsider.graphql(`{ session(id: "${shared.id}") { agent { id } } }`)).toEqual({
    session: { agent: null },
  });
});

test("counts and searches leave out the sessions that the caller does not see", async () => {
  const countsFor = async (api) => {
    const found =
      await api.graphql(`{ sessions(q: "marker") { totalCount } sessionCounts(q: "marker") { total }
      pendingRequests { totalCount } agent(id: "${agent.id}") { needsInputCount } }`);
    return Object.values(found).flatMap((counts) => Object.values(counts));
  };
  expect(await countsFor(insider)).toEqual([2, 2, 3, 3]);
  expect(await countsFor(ws.owner)).toEqual([1, 1, 1, 1]);
  expect(await countsFor(outsider)).toEqual([0, 0, 1, 1]);
  const { items } = await ws.owner.get(`/v1/agents/${agent.id}/credential-bindings`);
  expect(items).toMatchObject([{ running_sessions: 1 }]);
});

test("a search of agents reads no setting, and finds no hidden agent", async () => {
  const found = async (q) => (await outsider.get(`/v1/agents?q=${q}`)).items.length;
  expect([await found("information-marker"), await found("settings-marker")]).toEqual([1, 0]);
  await setOutsiders(ws, { agent_outsider_access: "none" });
  expect(await found("information-marker")).toBe(0);
});

test("someone else's cursor opens nothing, and no cursor tells that hidden items follow", async () => {
  const { items, next_cursor } = await insider.get("/v1/sessions?limit=1");
  expect(items).toMatchObject([{ id: secret.id }]);
  const onlyShared = { items: [{ id: shared.id }], next_cursor: null };
  expect(await outsider.get(`/v1/sessions?limit=1&cursor=${next_cursor}`)).toMatchObject(onlyShared);
  expect(await outsider.get("/v1/sessions?limit=1")).toMatchObject(onlyShared);
  expect((await stranger.get(`/v1/sessions?cursor=${next_cursor}`)).items).toEqual([]);
});

test("a subscription gives nothing of a hidden session, nor its agent's settings", async () => {
  for (const [api, { id }] of [
    [outsider, unshared],
    [ws.owner, secret],
    [stranger, shared],
  ]) {
    // A cursor past the end is a bad request only to those who may know where the end is.
    const events = api.subscribe(
      `subscription { sessionEvents(sessionId: "${id}", after: "ev_zz") { data } }`,
    );
    expect(firstRefusal({ errors: await events.ended })).toBe("NOT_FOUND");
    expect(
      await api.refusal("GET", `/v1/sessions/${id}/events`, undefined, { "Last-Event-ID": "ev_zz" }),
    ).toBe("404 NOT_FOUND");
  }
  const inboxOf = (api, fields) =>
    api.subscribe(`subscription { pendingRequestEvents { change request { ${fields} } } }`);
  const inbox = inboxOf(outsider, "summary session { agent { summary { boundCredentialRefs } } }");
  await inbox.next(({ change }) => change === "SYNCED");
  expect(inbox.items.map(({ request }) => request)).toEqual([
    { summary: "Run `rm -rf shared`", session: { agent: { summary: null } } },
    null,
  ]);
  const prying = inboxOf(outsider, "session { agent { settings { credentialBindings { credentialRef } } } }");
  expect(firstRefusal({ errors: await prying.ended })).toBe("FORBIDDEN role");
});
