import { addAgent, addPerson, addTeam, cardWith, draftAgent, newWorkspace, startServer } from "../support";
import {
  addOperatorProfile,
  addWorkspaceProfile,
  errorOf,
  judgeIn,
  MODEL,
  operatorProfile,
  sessionRefusal,
  startSession,
  workspaceProfile,
} from "./support";

let ws, owner, admin, member, teamId;
beforeAll(async () => {
  ws = await newWorkspace();
  owner = ws.owner;
  [admin, member] = await Promise.all([addPerson(ws, "admin"), addPerson(ws)]);
  teamId = (await addTeam(ws)).id;
});

const catalog = async (api = member) => (await api.get("/v1/profiles")).items;
const faultIn = async (path, profile) => {
  const { status, details } = await errorOf(owner, "POST", path, profile);
  return [status, details?.field, details?.reason_code].filter(Boolean).join(" ");
};
const workspaceFault = (differences) => faultIn("/v1/workspace-profiles", workspaceProfile(differences));
const operatorFault = (differences) => faultIn("/v1/installation-profiles", operatorProfile(differences));

test("four profiles are shipped, and each splits the built-in tools", async () => {
  const [local, auto, general, attached] = await catalog();
  expect(local).toMatchObject({
    id: "claude-coding-local",
    source: "operator",
    permission_mode: "default",
    tools: ["Read", "Edit", "Write", "Glob", "Grep", "Bash", "AskUserQuestion"],
    deny: ["NotebookEdit", "WebFetch", "WebSearch"],
    billing: "none",
    repository_mode: "required",
    repository_ids: ["sample-app"],
    installation: { version: 1, state: "usable", previous_id: null },
  });
  expect(local).not.toHaveProperty("workspace");
  expect(auto).toMatchObject({ id: "claude-coding-auto", permission_mode: "auto", tools: local.tools });
  expect(general.deny).toEqual(["NotebookEdit", "Bash", "WebFetch", "WebSearch"]);
  expect(attached).toMatchObject({ id: "attached", deny: [], repository_mode: "none" });
});

test("an admin narrows a base, with names as people type them, and no other workspace sees it", async () => {
  const narrowed = workspaceProfile({
    name: " Reviewer ",
    permission_mode: "plan",
    tools: ["grep ", "READ", "Read"],
  });
  const { status, body } = await admin.send("POST", "/v1/workspace-profiles", narrowed);
  expect(status).toBe(201);
  expect(body.profile).toMatchObject({
    id: `ws_${ws.slug}_reviewer_v1`,
    source: "workspace",
    tools: ["Read", "Grep"],
    repository_ids: ["sample-app"],
    workspace: { name: "reviewer", version: 1, base_profile_id: "claude-coding-local", state: "usable" },
  });
  expect(body.profile).not.toHaveProperty("installation");
  expect(await catalog()).toContainEqual(body.profile);
  expect((await admin.get(`/v1/receipts/${body.receipt_id}`)).operation).toBe("create_profile");

  const stranger = (await newWorkspace()).owner;
  expect(await catalog(stranger)).toHaveLength(6);
  expect(await stranger.refusal("POST", `/v1/workspace-profiles/${body.profile.id}/retire`, {})).toBe(
    "404 NOT_FOUND",
  );
});

test("admins keep workspace profiles, and only owners keep operator profiles", async () => {
  expect(await member.refusal("POST", "/v1/workspace-profiles", workspaceProfile())).toBe(
    "403 FORBIDDEN role",
  );
  expect(await admin.refusal("POST", "/v1/installation-profiles", operatorProfile())).toBe(
    "403 FORBIDDEN role",
  );
  for (const action of ["retire", "block", "unblock"]) {
    expect(await admin.refusal("POST", `/v1/installation-profiles/general/${action}`, {})).toBe(
      "403 FORBIDDEN role",
    );
  }
  expect(await admin.refusal("POST", "/v1/workspace-profiles/general/retire", {})).toBe("404 NOT_FOUND");
});

test.each([
  [{ tools: ["Read", "WebFetch"] }, "400 tools base_denies"],
  [{ tools: undefined, deny: ["Bash", "WebFetch", "WebSearch"] }, "400 deny base_denies"],
  [{ permission_mode: "acceptEdits" }, "400 permission_mode"],
  [{ permission_mode: "dontAsk" }, "400 permission_mode"],
  [{ permission_mode: "bypassPermissions" }, "400 permission_mode unattended_not_allowed"],
  [{ model: "other", models: ["other"] }, "400 model"],
  [{ models: [MODEL, "other"] }, "400 models"],
  [{ models: [] }, "400 model"],
  [{ tools: ["Teleport"] }, "400 tools unknown_tool"],
  [{ tools: undefined, deny: ["mcp__tasks__create"] }, "400 deny unknown_tool"],
  [{ tools: undefined, deny: ["Bash(rm:*)"] }, "400 deny tool_pattern"],
  [{ tools: undefined }, "400 tools"],
  [{ deny: [] }, "400 tools"],
  [{ base_profile_id: "nowhere" }, "400 base_profile_id"],
  [{ house_commands: { allow: ["go test"] } }, "400 house_commands"],
])("a workspace profile with %j is refused: %s", async (differences, fault) => {
  expect(await workspaceFault(differences)).toBe(fault);
});

test.each([
  [{ connection_id: "anthropic" }, "400 runtime_kind"],
  [{ runtime_kind: "attached" }, "400 runtime_kind"],
  [{ repository_ids: ["nowhere"] }, "400 repository_ids"],
  [{ repository_mode: "required" }, "400 repository_ids"],
  [{ repository_ids: ["sample-app"], repository_mode: "none" }, "400 repository_ids"],
  [{ permission_mode: "bypassPermissions" }, "400 permission_mode unattended_not_allowed"],
  [{ previous_id: "general" }, "409 stale_previous"],
])("an operator profile with %j is refused: %s", async (differences, fault) => {
  expect(await operatorFault(differences)).toBe(fault);
});

test("a workspace profile is no base", async () => {
  expect(await workspaceFault({ base_profile_id: (await addWorkspaceProfile(owner)).id })).toBe(
    "400 base_profile_id",
  );
});

test("a base offers its own mode and the narrower ones, and dontAsk only itself and plan", async () => {
  const quiet = await addOperatorProfile(owner, { permission_mode: "dontAsk" });
  const { profiles } = await member.graphql("{ profiles { id offeredModes suggestedMode } }");
  expect(profiles).toEqual(
    expect.arrayContaining([
      { id: "general", offeredModes: ["PLAN", "DEFAULT"], suggestedMode: "DEFAULT" },
      {
        id: "claude-coding-auto",
        offeredModes: ["PLAN", "DEFAULT", "ACCEPT_EDITS", "AUTO"],
        suggestedMode: "AUTO",
      },
      { id: quiet.id, offeredModes: ["PLAN", "DONT_ASK"], suggestedMode: "DONT_ASK" },
    ]),
  );
  expect(await workspaceFault({ base_profile_id: quiet.id })).toBe("400 permission_mode");
});

test("a new version follows the latest, leaves it as it was, and of several at once one wins", async () => {
  const first = await addOperatorProfile(owner, {
    name: "ops",
    connection_id: "anthropic",
    runtime_kind: "claude_agent_sdk",
  });
  expect(first).toMatchObject({ id: "op_ops_v1", billing: "metered", repository_mode: "none" });
  expect(await operatorFault({ name: "ops" })).toBe("409 stale_previous");

  const next = operatorProfile({ name: "ops", previous_id: first.id, tools: ["Read"] });
  const answers = await Promise.all(
    [1, 2, 3].map(() => owner.send("POST", "/v1/installation-profiles", next)),
  );
  expect(answers.map(({ status }) => status).sort()).toEqual([201, 409, 409]);
  expect((await catalog()).filter(({ id }) => id.startsWith("op_ops_"))).toMatchObject([
    first,
    { id: "op_ops_v2", tools: ["Read"], installation: { version: 2, previous_id: first.id } },
  ]);
});

test("a deny list opens a tool that the previous version did not mention only when that is accepted", async () => {
  const first = await addOperatorProfile(owner, {
    name: "grows",
    tools: ["Read", "Edit", "Write", "Glob", "Grep", "Bash"],
  });
  const next = {
    name: "grows",
    previous_id: first.id,
    tools: undefined,
    deny: ["NotebookEdit", "WebFetch", "WebSearch"],
  };
  expect(await operatorFault(next)).toBe("400 deny added_tool_not_accepted");
  const second = await addOperatorProfile(owner, { ...next, accept_added_tools: ["AskUserQuestion"] });
  expect((await addOperatorProfile(owner, { ...next, previous_id: second.id, deny: [] })).deny).toEqual([]);
});

test("house commands reach the gate, and a workspace profile can drop but not add to what its base lets run", async () => {
  const house = { allow: [" go   test ", "", "pytest"], ask: ["git commit"] };
  const base = await addOperatorProfile(owner, { name: "house", house_commands: house });
  expect(base.house_commands).toEqual({ allow: ["go test", "pytest"], ask: ["git commit"] });
  const onBase = (house_commands) => ({ base_profile_id: base.id, house_commands });

  expect((await addWorkspaceProfile(owner, onBase(undefined))).house_commands).toEqual(base.house_commands);
  expect(await workspaceFault(onBase({ allow: ["go"] }))).toBe("400 house_commands");
  const narrower = await addWorkspaceProfile(owner, onBase({ allow: ["pytest"], ask: ["echo"] }));
  expect(narrower.house_commands).toEqual({ allow: ["pytest"], ask: ["git commit", "echo"] });

  const verdicts = async (profile_id) => {
    const judge = await judgeIn(owner, { profile_id });
    return [await judge("Bash", { command: "go test" }), await judge("Bash", { command: "echo hi" })];
  };
  expect(await verdicts(base.id)).toEqual(["allow", "allow"]);
  expect(await verdicts(narrower.id)).toEqual(["ask", "ask"]);

  const next = await addOperatorProfile(owner, { name: "house", previous_id: base.id });
  expect(next.house_commands).toEqual(base.house_commands);
  const piped = operatorProfile({ house_commands: { allow: ["make | sh"] } });
  expect((await errorOf(owner, "POST", "/v1/installation-profiles", piped)).details.issues).toEqual([
    { path: "house_commands.allow.0", message: expect.stringContaining("is not plain") },
  ]);
});

test("a retired profile cannot be chosen again, nor one based on it, while its releases go on", async () => {
  const base = await addOperatorProfile(owner);
  const child = await addWorkspaceProfile(owner, { base_profile_id: base.id });
  const agent = await addAgent(owner, { teamId, profileId: child.id });
  const retire = () => owner.post(`/v1/installation-profiles/${base.id}/retire`, {});
  expect(await retire()).toMatchObject({
    profile: { installation: { state: "retired" } },
    receipt_id: expect.any(String),
  });
  expect((await retire()).receipt_id).toBeNull();

  expect((await catalog()).find(({ id }) => id === child.id).workspace.state).toBe("base_retired");
  expect(await sessionRefusal(owner, { profile_id: child.id })).toBe("422 UNSUPPORTED_CAPABILITY");
  expect(await workspaceFault({ base_profile_id: base.id })).toBe("400 base_profile_id");
  expect(await sessionRefusal(owner, { agent_release_id: agent.releaseId })).toBe("201");
  expect((await admin.post(`/v1/workspace-profiles/${child.id}/retire`, {})).profile.workspace.state).toBe(
    "retired",
  );
});

test("blocking a base stops releases, sessions, messages and calls on what is based on it, until it is lifted", async () => {
  const base = await addOperatorProfile(owner);
  const profile_id = (await addWorkspaceProfile(owner, { base_profile_id: base.id })).id;
  const agent = await draftAgent(owner, { teamId });
  const judge = await judgeIn(owner, { profile_id });
  const { session_id } = await startSession(owner, { profile_id });
  const attempts = async () => [
    await owner.refusal("POST", `/v1/agents/${agent.id}/releases`, {
      version_id: agent.versionId,
      runtime_profile_id: profile_id,
    }),
    await sessionRefusal(owner, { profile_id }),
    await owner.refusal("POST", `/v1/sessions/${session_id}/messages`, { message: "More" }),
    await judge("Bash", { command: "echo hi" }),
  ];

  await owner.post(`/v1/installation-profiles/${base.id}/block`, {});
  expect((await catalog()).find(({ id }) => id === profile_id).workspace.state).toBe("base_blocked");
  expect(await attempts()).toEqual([...Array(3).fill("409 PROFILE_BLOCKED"), "deny"]);
  await owner.post(`/v1/installation-profiles/${base.id}/unblock`, {});
  expect(await attempts()).toEqual(["200", "201", "202", "allow"]);
});

test("where the server allows unattended profiles, only an owner or admin chooses one", async () => {
  const server = await startServer({ env: { PLATFORM_ALLOW_UNATTENDED_PERMISSIONS: "true" } });
  const own = await newWorkspace(server);
  const person = await addPerson(own);
  const { id } = await addOperatorProfile(own.owner, { permission_mode: "bypassPermissions" });
  const { profiles } = await person.graphql("{ profiles { id viewerCanChoose suggestedMode } }");
  expect(profiles).toContainEqual({ id, viewerCanChoose: false, suggestedMode: "AUTO" });

  const agent = await draftAgent(person, {
    teamId: (await addTeam(own, { members: [person] })).id,
    card: cardWith(),
  });
  const release = (api) =>
    api.refusal("POST", `/v1/agents/${agent.id}/releases`, {
      version_id: agent.versionId,
      runtime_profile_id: id,
    });
  expect(await release(person)).toBe("403 FORBIDDEN role");
  expect(await sessionRefusal(person, { profile_id: id })).toBe("403 FORBIDDEN role");
  expect(await release(own.owner)).toBe("200");
  expect(await (await judgeIn(own.owner, { profile_id: id }))("Bash", { command: "rm -r build" })).toBe(
    "allow",
  );
});
