import { randomUUID } from "node:crypto";
import {
  addAgent,
  addPerson,
  addTeam,
  attach,
  cardWith,
  draftAgent,
  newWorkspace,
  releaseAgent,
} from "../support";
import { errorOf, MODEL, sessionRefusal } from "./support";

let ws, owner, ada, bob, outsider, team;
beforeAll(async () => {
  ws = await newWorkspace();
  owner = ws.owner;
  [ada, bob, outsider] = await Promise.all([addPerson(ws), addPerson(ws), addPerson(ws)]);
  team = await addTeam(ws, { members: [ada, bob] });
});

const newAgent = (differences = {}) => ({
  slug: `a-${randomUUID()}`,
  name: "Helper",
  managing_team_id: team.id,
  card: cardWith(),
  ...differences,
});

test("a member makes an agent for their team, as a draft whose card has every default", async () => {
  const agent = newAgent({
    slug: " helper ",
    name: " Helper ",
    description: " ",
    card: { model: MODEL, capabilities: {} },
  });
  const { status, body } = await ada.send("POST", "/v1/agents", agent);
  expect(status).toBe(201);
  expect(body).toMatchObject({
    agent: {
      workspace_id: ws.id,
      slug: "helper",
      name: "Helper",
      description: null,
      managing_team_id: team.id,
      managing_team_name: team.name,
      status: "active",
      active_release_id: null,
      activation_revision: -1,
      created_by: ada.userId,
    },
    versions: [{ version_no: 1, content_sha256: expect.stringMatching(/^[0-9a-f]{64}$/) }],
    releases: [],
    active_release: null,
  });
  expect(body.versions[0].card.capabilities).toEqual({
    tools: null,
    mcp: null,
    forbidden: [],
    tool_policy: { default: { builtin: "allow", mcp: "ask" }, per_tool: {} },
    credential_refs: [],
  });
  const { receipt_id, ...detail } = body;
  expect(await bob.get(`/v1/agents/${body.agent.id}`)).toEqual(detail);
  expect((await bob.get(`/v1/receipts/${receipt_id}`)).operation).toBe("create_agent");
});

test("of several agents made at once with one slug, one is made", async () => {
  const agent = newAgent();
  const answers = await Promise.all([ada, bob, owner].map((api) => api.refusal("POST", "/v1/agents", agent)));
  expect(answers.sort()).toEqual(["201", "409 ALREADY_EXISTS", "409 ALREADY_EXISTS"]);
});

test.each([
  [{ slug: "Not a slug" }, "slug"],
  [{ name: " " }, "name"],
  [{ managing_team_id: undefined }, "managing_team_id"],
  [{ card: cardWith({ tools: ["Read, Bash"] }) }, "card.capabilities.tools.0"],
  [{ card: cardWith({ forbidden: ["Bash(rm:*)"] }) }, "card.capabilities.forbidden.0"],
  [{ card: cardWith({ forbidden: ["mcp__tasks"] }) }, "card.capabilities.forbidden.0"],
  [{ card: cardWith({ mcp: [{ server: "a__b" }] }) }, "card.capabilities.mcp.0.server"],
  [{ card: cardWith({ credential_refs: ["crm", "crm"] }) }, "card.capabilities.credential_refs"],
  [{ card: cardWith({ credential_refs: ["Not A Name"] }) }, "card.capabilities.credential_refs.0"],
  [
    { card: cardWith({ credential_refs: Array.from({ length: 33 }, (_, n) => `c${n}`) }) },
    "card.capabilities.credential_refs",
  ],
])("a bad agent (%#) is refused, and the answer names the field", async (differences, path) => {
  expect(await errorOf(ada, "POST", "/v1/agents", newAgent(differences))).toMatchObject({
    status: 400,
    details: { issues: [{ path }] },
  });
});

test.each([
  [{ sendMail: "maybe" }, '"sendMail" must be allow, ask or deny'],
  [{ "Bash(rm:*)": "deny" }, `"Bash(rm:*)" must be a whole tool's name, not a pattern`],
  [{ Bash: "deny", "Bash ": "allow" }, '"Bash" is named twice'],
])("the tool policy %j is refused: %s", async (per_tool, message) => {
  const { details } = await errorOf(
    ada,
    "POST",
    "/v1/agents",
    newAgent({ card: cardWith({ tool_policy: { per_tool } }) }),
  );
  expect(details.issues).toEqual([{ path: "card.capabilities.tool_policy.per_tool", message }]);
});

test("a new card adds a version and releases nothing, and a change to nothing leaves no receipt", async () => {
  const { id, releaseId } = await addAgent(ada, { teamId: team.id });
  const patch = (body) => ada.patch(`/v1/agents/${id}`, body);
  const card = cardWith({ forbidden: ["Bash"] });
  const changed = await patch({ description: "Files tickets", card });
  expect(changed.versions.map(({ version_no }) => version_no)).toEqual([1, 2]);
  expect(changed).toMatchObject({ agent: { active_release_id: releaseId }, releases: [{ id: releaseId }] });
  expect(await patch({ card })).toEqual({ ...changed, receipt_id: null });
  expect((await patch({ name: "Renamed" })).agent).toMatchObject({
    name: "Renamed",
    description: "Files tickets",
  });
  expect((await patch({ description: null })).agent).toMatchObject({ name: "Renamed", description: null });
  expect(await ada.refusal("PATCH", `/v1/agents/${id}`, {})).toBe("400 BAD_REQUEST");
});

test("cards that are saved at once each get a version of their own", async () => {
  const { id } = await draftAgent(ada, { teamId: team.id });
  await Promise.all(
    ["a", "b", "c", "d"].map((tool) =>
      ada.patch(`/v1/agents/${id}`, { card: cardWith({ forbidden: [tool] }) }),
    ),
  );
  expect((await ada.get(`/v1/agents/${id}`)).versions.map(({ version_no }) => version_no)).toEqual([
    1, 2, 3, 4, 5,
  ]);
});

test("an outsider's query keeps the agent's information when its settings are refused", async () => {
  const { id, slug } = await draftAgent(ada, { teamId: team.id });
  const query =
    "query ($id: ID!) { agent(id: $id) { id name responsibleTeam { name } settings { administrators { users { email } } } } }";
  const information = { id, name: slug, responsibleTeam: { name: team.name } };
  expect(await bob.graphql(query, { id })).toEqual({
    agent: { ...information, settings: { administrators: { users: [{ email: ada.email }] } } },
  });
  expect(await outsider.sendGraphql(query, { id })).toMatchObject({
    data: { agent: { ...information, settings: null } },
    errors: [{ extensions: { code: "FORBIDDEN" } }],
  });
});

test("viewerCan says what each person and key may do", async () => {
  const { id } = await draftAgent(ada, { teamId: team.id });
  const abilities = async (api) => {
    const { agent } = await api.graphql(
      "query ($id: ID!) { agent(id: $id) { viewerCan { readSettings changeSettings startSession } } }",
      { id },
    );
    return Object.keys(agent.viewerCan).filter((ability) => agent.viewerCan[ability]);
  };
  expect(await abilities(ada)).toEqual(["readSettings", "changeSettings", "startSession"]);
  expect(await abilities(bob)).toEqual(["readSettings", "startSession"]);
  expect(await abilities(outsider)).toEqual(["startSession"]);
  expect(await abilities(await ada.key(["sessions:read"]))).toEqual([]);
});

test("a halted agent reads as paused, with its reason, until it is resumed", async () => {
  const path = `/v1/agents/${(await draftAgent(ada, { teamId: team.id })).id}`;
  await ada.post(`${path}/halt`, { reason: "Looping" });
  expect((await bob.get(path)).agent).toMatchObject({
    status: "paused",
    halted_at: expect.any(String),
    halt_reason: "Looping",
  });
  await ada.post(`${path}/resume`, {});
  expect((await bob.get(path)).agent).toMatchObject({ status: "active", halted_at: null, halt_reason: null });
});

test("archiving hides the agent, revokes its keys, stops its sessions, keeps them readable and frees its slug", async () => {
  const { id, slug, releaseId } = await addAgent(ada, { teamId: team.id });
  const key = await ada.key(["sessions:write"], { kind: "agent", agent_id: id });
  const gate = await attach(ada, { agent_id: id });
  const { receipt_id } = await ada.delete(`/v1/agents/${id}`);

  expect((await bob.get(`/v1/receipts/${receipt_id}`)).operation).toBe("archive_agent");
  expect(await ada.refusal("GET", `/v1/agents/${id}`)).toBe("404 NOT_FOUND");
  expect(await ada.refusal("DELETE", `/v1/agents/${id}`)).toBe("404 NOT_FOUND");
  expect((await owner.get(`/v1/agents?ids=${id}`)).items).toEqual([]);
  expect(await key.refusal("GET", "/v1/agents")).toBe("401 UNAUTHORIZED");
  expect(await sessionRefusal(ada, { agent_release_id: releaseId })).toBe(
    "409 AGENT_NOT_RUNNABLE agent_inactive",
  );
  expect((await gate.call("late", "Bash", { command: "echo hi" })).state).toBe("denied");
  expect((await bob.get(`/v1/sessions/${gate.sessionId}`)).agent).toMatchObject({ id, name: slug });

  const successor = await addAgent(ada, { teamId: team.id, slug });
  const { sessionId } = await attach(ada, { agent_slug: slug });
  expect((await ada.get(`/v1/sessions/${sessionId}`)).agent.id).toBe(successor.id);
});

describe("lists", () => {
  let own, person, mine, theirs, idle;
  beforeAll(async () => {
    own = await newWorkspace();
    person = await addPerson(own);
    const [ours, others] = await Promise.all([addTeam(own, { members: [person] }), addTeam(own)]);
    const card = cardWith({ mcp: [{ server: "crm" }], credential_refs: ["crm-token"] });
    mine = await addAgent(person, { teamId: ours.id, name: "Billing 100%", card });
    theirs = await draftAgent(own.owner, { teamId: others.id, name: "Support" });
    idle = await draftAgent(own.owner, { teamId: ours.id, name: "Idle" });
  });
  const ids = async (api, path) => (await api.get(path)).items.map(({ id }) => id);

  test("are oldest first, in pages, and can be searched", async () => {
    const first = await person.get("/v1/agents?limit=2");
    expect(first.items.map(({ id }) => id)).toEqual([mine.id, theirs.id]);
    expect(await ids(person, `/v1/agents?cursor=${first.next_cursor}`)).toEqual([idle.id]);
    expect(await ids(person, "/v1/agents?q=+SUPP")).toEqual([theirs.id]);
    expect(await ids(person, "/v1/agents?q=%25")).toEqual([mine.id]);
    expect(await ids(person, `/v1/agents?ids=${idle.id},nonsense,${mine.id}`)).toEqual([mine.id, idle.id]);
    expect(await ids(person, "/v1/administered-agents")).toEqual([mine.id]);
  });

  test("agree with the counts", async () => {
    expect(await person.get("/v1/agents/counts")).toEqual({
      counts: { all: 3, administered: 1, active: 1, draft: 2 },
    });
    const totals = await person.graphql(`{
      agents(first: 50) { nodes { id name } totalCount }
      administered: agents(administered: true) { totalCount }
      drafts: agents(draft: true) { totalCount } }`);
    expect(Object.values(totals).map(({ totalCount }) => totalCount)).toEqual([3, 1, 2]);
  });

  test("have a summary, of what is released, only where the caller is inside", async () => {
    await person.patch(`/v1/agents/${mine.id}`, { card: cardWith() });
    await (await attach(person, { agent_id: mine.id })).risky();
    const summaries = async (api) =>
      (await api.get("/v1/agents?include=summary")).items.map(({ summary }) => summary);
    const { display_name } = (await person.get("/v1/auth/me")).user;
    expect(await summaries(person)).toMatchObject([
      {
        version: { version_no: 1, mcp_servers: ["crm"], credential_refs: ["crm-token"] },
        runtime_profile_id: "claude-coding-local",
        release_label: "r1",
        bound_credential_refs: ["crm-token"],
        admins: [display_name],
        needs_input_count: 1,
        running_count: 0,
      },
      undefined,
      { version: { version_no: 1, mcp_servers: [] }, runtime_profile_id: null, release_label: null },
    ]);
    expect(await summaries(await person.key(["sessions:read"]))).toEqual([undefined, undefined, undefined]);
    await releaseAgent(person, mine.id);
    expect((await summaries(person))[0]).toMatchObject({ version: { version_no: 2 }, release_label: "r2" });
  });

  test("give an agent key that writes its own agent, and refuse other keys without the scope", async () => {
    const agentKey = (scopes) => person.key(scopes, { kind: "agent", agent_id: mine.id });
    expect(await ids(await agentKey(["sessions:write"]), "/v1/agents")).toEqual([mine.id]);
    for (const key of [await agentKey(["sessions:read"]), await person.key(["sessions:write"])]) {
      expect(await key.refusal("GET", "/v1/agents")).toBe("403 FORBIDDEN scope");
      expect(await key.refusal("GET", `/v1/agents/${mine.id}`)).toBe("403 FORBIDDEN scope");
    }
  });
});
