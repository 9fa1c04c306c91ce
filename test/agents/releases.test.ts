import { addAgent, addPerson, addTeam, cardWith, draftAgent, newWorkspace, releaseAgent } from "../support";
import { addOperatorProfile, errorOf, judgeIn, MODEL, sessionRefusal, startSession } from "./support";

let ws, owner, outsider, teamId;
beforeAll(async () => {
  ws = await newWorkspace();
  owner = ws.owner;
  outsider = await addPerson(ws);
  teamId = (await addTeam(ws)).id;
});

const releaseOf = (agent, differences = {}) => [
  `/v1/agents/${agent.id}/releases`,
  {
    version_id: agent.versionId,
    runtime_profile_id: "claude-coding-local",
    repository_id: "sample-app",
    ...differences,
  },
];
const release = async (agent, differences?) => (await owner.post(...releaseOf(agent, differences))).release;
const activation = (agent, release_id, expected_revision) => [
  `/v1/agents/${agent.id}/activate`,
  { release_id, expected_revision },
];
const ON_GENERAL = { runtime_profile_id: "general", repository_id: null };

/** The tools that a hosted session of the release is offered. */
async function offeredBy(agent_release_id) {
  const { session_id } = await startSession(owner, { agent_release_id });
  const events = await owner.events(session_id);
  const init = await events.next(({ data }) => data?.subtype === "init");
  events.close();
  return init.data.tools.map(({ name }) => name);
}

describe("a release", () => {
  test("shows the card's tools less the forbidden ones, and the same content is the same release", async () => {
    const card = cardWith({
      tools: ["Read", "Bash", "send_mail"],
      forbidden: ["Bash"],
      mcp: [{ server: "crm" }],
      tool_policy: { per_tool: { Read: "ask" } },
    });
    const agent = await draftAgent(owner, { teamId, card });
    const first = await owner.post(...releaseOf(agent, { note: "First" }));
    expect(first).toMatchObject({
      created: true,
      release: {
        id: expect.stringMatching(/^sha256:[0-9a-f]{64}$/),
        label: "r1",
        note: "First",
        approved_at: null,
      },
    });
    expect(first.release.effective_tools).toEqual({ tools: ["Read", "send_mail"], mcp: [{ server: "crm" }] });
    expect(first.release.policy_pins).toEqual({
      tools: { default: { builtin: "allow", mcp: "ask" }, per_tool: { Read: "ask" } },
    });
    expect(await owner.post(...releaseOf(agent, { note: "Again" }))).toEqual({
      ...first,
      created: false,
      receipt_id: null,
    });
    expect((await release(await draftAgent(owner, { teamId, card }))).id).not.toBe(first.release.id);
  });

  test("of a card that names no tools has the profile's", async () => {
    const agent = await draftAgent(owner, { teamId, card: cardWith({ forbidden: ["Write", "Edit"] }) });
    expect((await release(agent, ON_GENERAL)).effective_tools).toEqual({
      tools: ["Read", "Glob", "Grep", "AskUserQuestion"],
      mcp: null,
    });
  });

  test.each([
    ["WebFetch", cardWith({ tools: ["Read", "WebFetch"] }), {}],
    ["other-model", { ...cardWith(), model: "other-model" }, {}],
    ["no profile nowhere", cardWith(), { runtime_profile_id: "nowhere" }],
    ["needs a repository", cardWith(), { repository_id: null }],
    ["no repository nowhere", cardWith(), { repository_id: "nowhere" }],
    ["no repository sample-app", cardWith(), { runtime_profile_id: "general" }],
  ])("that does not fit its profile is refused with the cause: %s", async (cause, card, differences) => {
    const agent = await draftAgent(owner, { teamId, card });
    expect(await errorOf(owner, "POST", ...releaseOf(agent, differences))).toMatchObject({
      status: 422,
      message: expect.stringContaining(cause),
    });
  });

  test("takes nothing of another agent's", async () => {
    const [agent, another] = await Promise.all([
      draftAgent(owner, { teamId }),
      draftAgent(owner, { teamId }),
    ]);
    expect(await owner.refusal("POST", ...releaseOf(agent, { version_id: another.versionId }))).toBe(
      "404 NOT_FOUND",
    );
    expect(await owner.refusal("POST", ...activation(agent, (await release(another)).id, -1))).toBe(
      "404 NOT_FOUND",
    );
  });
});

describe("activation", () => {
  test("opens a release to sessions, and can roll back", async () => {
    const agent = await draftAgent(owner, { teamId });
    const [first, second] = [await release(agent, ON_GENERAL), await release(agent)];
    const unapproved = "409 AGENT_NOT_RUNNABLE release_unapproved";
    expect(await sessionRefusal(owner, { agent_release_id: first.id })).toBe(unapproved);
    expect(await owner.refusal("POST", "/v1/attached-sessions", { agent_id: agent.id })).toBe(unapproved);

    const activate = (...how) => owner.post(...activation(agent, ...how));
    expect(await activate(first.id, -1)).toMatchObject({
      active_release_id: first.id,
      previous_release_id: null,
      activation_revision: 0,
    });
    expect(await activate(first.id, 0)).toMatchObject({ activation_revision: 0, receipt_id: null });
    await activate(second.id, 0);
    expect(await activate(first.id, 1)).toMatchObject({
      previous_release_id: second.id,
      activation_revision: 2,
    });
    expect(await owner.get(`/v1/agents/${agent.id}`)).toMatchObject({
      active_release: { id: first.id },
      releases: [
        { approved_by: owner.userId, deactivated_at: null },
        { label: "r2", deactivated_at: expect.any(String) },
      ],
    });
    expect(await sessionRefusal(owner, { agent_release_id: first.id })).toBe("201");
  });

  test("of several releases at once, from one revision, lets one win", async () => {
    const agent = await draftAgent(owner, { teamId });
    const releases = await Promise.all(
      [{}, ON_GENERAL, { runtime_profile_id: "claude-coding-auto" }].map((on) => release(agent, on)),
    );
    const outcomes = await Promise.all(
      releases.map(({ id }) => owner.refusal("POST", ...activation(agent, id, -1))),
    );
    expect([...outcomes].sort()).toEqual(["200", "409 REVISION_CONFLICT", "409 REVISION_CONFLICT"]);
    const detail = await owner.get(`/v1/agents/${agent.id}`);
    expect(detail.releases.filter(({ activated_at }) => activated_at).map(({ id }) => id)).toEqual([
      releases[outcomes.indexOf("200")].id,
    ]);
    expect(detail.releases.map(({ label }) => label)).toEqual(["r1", "r2", "r3"]);
  });
});

describe("a session", () => {
  test("has only its release's tools, and keeps them when another release is activated", async () => {
    const card = cardWith({
      tools: ["Bash", "look_up", "send_mail"],
      forbidden: ["send_mail"],
      mcp: [{ server: "crm" }],
    });
    const { id, slug } = await addAgent(owner, { teamId, card });
    const verdicts = async (judge) => [
      await judge("Bash", { command: "echo hi" }),
      ...(await Promise.all(
        ["look_up", "mcp__crm__find", "Read", "send_mail", "mcp__mail__send", "unnamed"].map((tool) =>
          judge(tool),
        ),
      )),
    ];
    const judge = await judgeIn(owner, { agent_slug: ` ${slug.toUpperCase()} ` });
    await owner.patch(`/v1/agents/${id}`, { card: cardWith({ tools: ["unnamed"] }) });
    await releaseAgent(owner, id);
    expect((await verdicts(judge)).join()).toBe("allow,ask,ask,deny,deny,deny,deny");
    expect((await verdicts(await judgeIn(owner, { agent_id: id }))).join()).toBe(
      "deny,deny,deny,deny,deny,deny,ask",
    );
  });

  test("follows its card's tool policy, and a built-in tool in the wrong case is still held back", async () => {
    const card = cardWith({
      forbidden: ["read"],
      tool_policy: { default: { mcp: "allow" }, per_tool: { bash: " Ask", wipe: "deny" } },
    });
    const judge = await judgeIn(owner, { agent_id: (await addAgent(owner, { teamId, card })).id });
    const verdicts = [
      await judge("Bash", { command: "echo hi" }),
      await judge("Read"),
      await judge("wipe"),
      await judge("look_up"),
    ];
    expect(verdicts).toEqual(["ask", "deny", "deny", "allow"]);
  });

  test("takes its profile, model and repository from the release", async () => {
    const profile = await addOperatorProfile(owner, {
      models: [MODEL, "small"],
      repository_ids: ["sample-app"],
    });
    const agent = await addAgent(owner, {
      teamId,
      profileId: profile.id,
      card: { ...cardWith({ tools: ["Read"] }), model: "small" },
    });
    const basis = { agent_release_id: agent.releaseId };
    expect(await owner.get(`/v1/sessions/${(await startSession(outsider, basis)).session_id}`)).toMatchObject(
      {
        agent: { id: agent.id, release_version_no: 1, release_label: "r1" },
        runtime: { profile_id: profile.id, model: "small" },
        repository_id: "sample-app",
      },
    );
    expect(await offeredBy(agent.releaseId)).toEqual(["Read"]);
    expect(await sessionRefusal(owner, { ...basis, profile_id: "general" })).toBe(
      "409 RELEASE_PROFILE_MISMATCH",
    );
    for (const more of [
      { model: "large" },
      { repository_id: "nowhere" },
      { attached_repository_ids: ["nowhere"] },
    ]) {
      expect(await sessionRefusal(owner, { ...basis, ...more })).toBe("422 UNSUPPORTED_CAPABILITY");
    }
  });

  test("cannot name two agents", async () => {
    const [one, two] = await Promise.all([addAgent(owner, { teamId }), addAgent(owner, { teamId })]);
    expect(
      await owner.refusal("POST", "/v1/attached-sessions", { agent_id: one.id, agent_slug: two.slug }),
    ).toBe("400 BAD_REQUEST");
  });
});

test("credentials must be bound to activate and to start, and removing one leaves running sessions alone", async () => {
  const agent = await draftAgent(owner, {
    teamId,
    card: cardWith({ credential_refs: ["crm/token", "mail"] }),
  });
  const path = `/v1/agents/${agent.id}/credential-bindings`;
  const { id: agent_release_id } = await release(agent);
  const bound = await Promise.all([1, 2, 3].map(() => owner.post(path, { credential_ref: "mail" })));
  expect(bound.map(({ created }) => created).sort()).toEqual([false, false, true]);
  expect(new Set(bound.map(({ binding }) => binding.id)).size).toBe(1);
  expect(await errorOf(owner, "POST", ...activation(agent, agent_release_id, -1))).toMatchObject({
    status: 409,
    code: "CREDENTIAL_UNBOUND",
    details: { reason_code: "credential_unbound", missing: ["crm/token"] },
  });

  const { binding } = await owner.post(path, { credential_ref: "crm/token" });
  await owner.post(...activation(agent, agent_release_id, -1));
  const judge = await judgeIn(owner, { agent_id: agent.id });
  const elsewhere = `/v1/agents/${(await draftAgent(owner, { teamId })).id}/credential-bindings/${binding.id}`;
  expect(await owner.refusal("DELETE", elsewhere)).toBe("404 NOT_FOUND");
  expect((await owner.delete(`${path}/${binding.id}`)).binding.revoked_at).toEqual(expect.any(String));
  expect(await owner.refusal("DELETE", `${path}/${binding.id}`)).toBe("404 NOT_FOUND");
  expect((await owner.get(path)).items).toMatchObject([
    { credential_ref: "mail", bound_by: owner.userId, running_sessions: 1 },
  ]);

  expect(await judge("Bash", { command: "echo hi" })).toBe("allow");
  const refused = await errorOf(outsider, "POST", "/v1/sessions", { message: "Hello", agent_release_id });
  expect(refused).toMatchObject({ status: 409, code: "CREDENTIAL_UNBOUND" });
  expect(JSON.stringify(refused)).not.toContain("crm/token");
  expect((await owner.post(path, { credential_ref: "crm/token" })).created).toBe(true);
  expect(await sessionRefusal(outsider, { agent_release_id })).toBe("201");
});

describe("GitHub settings", () => {
  const features = { workflows: false, actions: true, checks: false, issues: false, review: false };
  const settings = { repositories: ["sample-app"], push_approval: false, features, actions_allow: [] };

  test("are saved against a revision, and keep the push settings that a save leaves out", async () => {
    const path = `/v1/agents/${(await draftAgent(owner, { teamId })).id}/github`;
    const saving = (more) => [
      `${path}/settings`,
      { expected_revision: null, settings, start_repository_id: "sample-app", ...more },
    ];
    const unsaved = {
      enabled: true,
      active_release_id: null,
      github: null,
      settings_revision: null,
      start_repository_id: null,
    };
    expect(await owner.get(path)).toMatchObject(unsaved);
    for (const bad of [
      { start_repository_id: "other" },
      { push_approvals: 6 },
      { settings: { ...settings, repositories: ["sample-app", "nowhere"] } },
    ]) {
      expect(await owner.refusal("PUT", ...saving(bad))).toBe("400 BAD_REQUEST");
    }

    const firsts = await Promise.all([1, 2].map(() => owner.refusal("PUT", ...saving({}))));
    expect(firsts.sort()).toEqual(["200", "409 REVISION_CONFLICT"]);
    expect(await owner.get(path)).toMatchObject({
      github: settings,
      settings_revision: 1,
      push_attached: "allow",
      push_approvals: 1,
    });
    await owner.put(...saving({ expected_revision: 1, push_attached: "ask", push_approvals: 2 }));
    expect(await owner.put(...saving({ expected_revision: 2 }))).toEqual({
      settings_revision: 2,
      receipt_id: null,
    });
  });

  test("hold from the next release", async () => {
    const { id } = await addAgent(owner, { teamId, github: { push_attached: "deny" } });
    const push = async () =>
      (await judgeIn(owner, { agent_id: id }))("Bash", { command: "git push origin work" });
    await owner.put(`/v1/agents/${id}/github/settings`, {
      expected_revision: 1,
      settings,
      push_attached: "ask",
      push_approvals: 2,
    });
    expect(await push()).toBe("deny");
    await releaseAgent(owner, id);
    expect(await push()).toBe("ask");
    const { active_release } = await owner.get(`/v1/agents/${id}`);
    expect(active_release.policy_pins.github).toMatchObject({
      push_approval: false,
      push_attached: "ask",
      push_approvals: 2,
    });
  });

  test("choose the repository, so that the release need not", async () => {
    const agent = await draftAgent(owner, { teamId });
    await owner.put(`/v1/agents/${agent.id}/github/settings`, { settings, start_repository_id: null });
    const { id } = await release(agent, { repository_id: null });
    await owner.post(...activation(agent, id, -1));
    const { session_id } = await startSession(owner, { agent_release_id: id });
    expect((await owner.get(`/v1/sessions/${session_id}`)).repository_id).toBe("sample-app");
  });
});

test("Slack's setting starts on, and is kept", async () => {
  const path = `/v1/agents/${(await draftAgent(owner, { teamId })).id}/slack/app/settings`;
  expect(await owner.get(path)).toEqual({ mention_only: true });
  expect(await owner.put(path, { mention_only: false })).toMatchObject({ mention_only: false });
  expect(await owner.get(path)).toEqual({ mention_only: false });
});
