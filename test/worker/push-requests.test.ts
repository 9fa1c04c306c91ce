import { join } from "node:path";
import {
  addPerson,
  allow,
  control,
  eventually,
  newWorkspace,
  openRequests,
  script,
  startScript,
  toolResults,
  turnEnded,
} from "../support";
import { addProfile, addPusher, commit, makeRemote } from "./remotes";
import { scratchFolder } from "./workspace";

const scratch = scratchFolder();
let ws, owner, remote, profileId;
beforeAll(async () => {
  ({ owner } = ws = await newWorkspace());
  remote = makeRemote(join(scratch, "shop"));
  profileId = await addProfile(owner, { shop: { url: remote.folder } });
});

const pusher = (github = {}) => addPusher(ws, profileId, { repositories: ["shop"], ...github });

/** A session that has made one commit, and is idle. */
async function idleSession(basis = { profile_id: profileId, repository_id: "shop" }) {
  const id = await startScript(owner, [commit("a")], basis);
  const [{ content: head }] = await toolResults(owner, id);
  const path = `/v1/sessions/${id}/push-requests`;
  const reaches = (push, state) =>
    eventually(async () => {
      const now = await owner.get(`${path}/${push.id}`);
      expect(now.state).toBe(state);
      return now;
    });
  return { id, head, path, reaches };
}

/** A refusal, which must have left a failed receipt that says the same. */
async function refused(api, path, body?, headers?) {
  const { status, body: answer } = await api.send("POST", path, body, headers);
  const { code, details } = answer.error;
  expect(await owner.get(`/v1/receipts/${details.receipt_id}`)).toMatchObject({
    status: "failed",
    error: { code },
    result: { verdict: "refuse", refusal: details.refusal },
  });
  return `${status} ${code} ${details.refusal}`;
}

test("a person's push on an idle session waits in the inbox, and a worker carries it out with no turn", async () => {
  const { id, head, path, reaches } = await idleSession();
  const { status, body: push } = await owner.send("POST", path, {});
  expect([status, push]).toMatchObject([
    201,
    {
      session_id: id,
      repository_id: "shop",
      checkpoint_revision: 1,
      git_commit: head,
      target_branch: `agent/${id}`,
      state: "requested",
      requested_by: { actor_user_id: owner.userId },
      resolved_by: null,
    },
  ]);
  expect(await openRequests(owner, id)).toMatchObject([
    { kind: "push", push_request_id: push.id, turn_id: null },
  ]);
  expect((await owner.get(`/v1/sessions/${id}`)).status).toBe("needs_input");
  expect(await refused(owner, path)).toBe("409 PUSH_REQUEST_OPEN push_request_open");

  const approve = (key) =>
    owner.send(
      "POST",
      `${path}/${push.id}/approve`,
      { git_commit: head.toUpperCase() },
      { "idempotency-key": key },
    );
  expect((await approve("once")).body).toMatchObject({ resolved_by: { actor_user_id: owner.userId } });
  const pushed = await reaches(push, "pushed");
  expect(remote.tip(id)).toBe(head);
  expect((await approve("once")).body).toEqual(pushed);
  expect((await approve("again")).body.error.code).toBe("PUSH_REQUEST_RESOLVED");

  const receipts = [pushed.request_receipt_id, pushed.resolution_receipt_id, pushed.push_receipt_id];
  expect(await Promise.all(receipts.map((receipt) => owner.get(`/v1/receipts/${receipt}`)))).toMatchObject(
    Object.entries({ request_push: "request", resolve_push: "approve", push: "push" }).map(
      ([operation, action]) => ({
        operation,
        status: "succeeded",
        result: { push_request_id: push.id, action, verdict: "allow", refusal: null },
      }),
    ),
  );
  expect((await owner.get(`/v1/sessions/${id}/turns`)).items).toHaveLength(1);
  expect((await owner.get(`/v1/sessions/${id}`)).status).toBe("idle");
});

test("an approval names its commit, which must still be the newest", async () => {
  const { id, head, path, reaches } = await idleSession();
  const push = await owner.post(path);
  const moved = "409 CHECKPOINT_MOVED checkpoint_moved";
  expect(await refused(owner, `${path}/${push.id}/approve`, { git_commit: "0".repeat(40) })).toBe(moved);
  expect(await owner.refusal("POST", `${path}/${push.id}/approve`, { git_commit: "HEAD" })).toBe(
    "400 BAD_REQUEST",
  );

  await owner.post(`/v1/sessions/${id}/messages`, { message: script([commit("b")]) });
  const [{ content: later }] = await toolResults(owner, id, 2);
  expect(await refused(owner, `${path}/${push.id}/approve`, { git_commit: head })).toBe(moved);
  expect(await owner.post(`${path}/${push.id}/reject`, { git_commit: head, reason: "Stale" })).toMatchObject({
    state: "rejected",
    resolution_reason: "Stale",
  });

  const next = await owner.post(path);
  await allow(owner, id, next.id);
  expect(await reaches(next, "pushed")).toMatchObject({ checkpoint_revision: 2, commit_count: 2 });
  expect(remote.tip(id)).toBe(later);
  expect((await owner.get(path)).items.map(({ id }) => id)).toEqual([next.id, push.id]);
});

test("the release's settings approve a push or refuse it, and a replay gives the same refusal", async () => {
  const agent = await pusher({ push_approval: false });
  const { id, head, path, reaches } = await idleSession(agent.basis);
  const push = await owner.post(path);
  expect(push.resolved_by).toEqual({ kind: "policy", agent_release_id: agent.releaseId });
  await reaches(push, "pushed");
  expect(remote.tip(id)).toBe(head);

  const denied = await idleSession((await pusher({ push_attached: "deny" })).basis);
  expect(await refused(owner, denied.path)).toBe("403 GITHUB_REFUSED repository_not_allowed");
  const send = async () =>
    (await owner.send("POST", denied.path, {}, { "idempotency-key": "once" })).body.error.details;
  expect(await send()).toEqual(await send());
  expect((await owner.get(denied.path)).items).toEqual([]);
});

test("a session with no repository, or no checkpoint, has nothing to push", async () => {
  for (const basis of [{ profile_id: "general" }, { profile_id: profileId, repository_id: "shop" }]) {
    const id = await startScript(owner, [], basis);
    await turnEnded(owner, id);
    expect(await refused(owner, `/v1/sessions/${id}/push-requests`)).toBe(
      "409 PUSH_SOURCE_MISSING push_source_missing",
    );
  }
});

test("only those who may answer settle a push, and no agent key approves its own", async () => {
  const agent = await pusher();
  const { id, head, path, reaches } = await idleSession(agent.basis);
  const member = await addPerson(ws, "member");
  const scopes = ["sessions:read", "sessions:write", "sessions:approve"];
  const agentKey = () => owner.key(scopes, { kind: "agent", agent_id: agent.id });
  const [asking, other] = [await agentKey(), await agentKey()];
  // With no sandbox, only its owner can ask anything of a session.
  const isSandboxed =
    (await owner.graphql(`{ session(id: "${id}") { isolation } }`)).session.isolation === "SANDBOX";
  const push = await (isSandboxed ? asking : owner).post(path);
  const approve = [`${path}/${push.id}/approve`, { git_commit: head }];

  expect(await member.refusal("POST", ...approve)).toBe("404 NOT_FOUND");
  expect(await member.refusal("GET", `${path}/${push.id}`)).toBe("404 NOT_FOUND");
  await owner.post(`/v1/sessions/${id}/share`, { scope: "people", user_ids: [member.userId] });
  expect(await refused(member, ...approve)).toBe("403 FORBIDDEN role");
  await owner.post(`/v1/sessions/${id}/share`, { scope: "workspace" });
  if (isSandboxed) expect(await refused(asking, ...approve)).toBe("403 FORBIDDEN self_approval");
  await other.post(...approve);
  await reaches(push, "pushed");

  const elsewhere = (await idleSession()).path;
  expect(await owner.refusal("GET", `${elsewhere}/${push.id}`)).toBe("404 NOT_FOUND");
  expect(await owner.refusal("POST", `${elsewhere}/${push.id}/reject`, { git_commit: head })).toBe(
    "404 NOT_FOUND",
  );
});

test("a push that needs two people waits for the second", async () => {
  const { head, path, reaches } = await idleSession((await pusher({ push_approvals: 2 })).basis);
  const admin = await addPerson(ws, "admin");
  const push = await owner.post(path);
  const approve = [`${path}/${push.id}/approve`, { git_commit: head }];
  expect(await owner.post(...approve)).toMatchObject({ state: "requested", resolved_by: null });
  expect(await refused(owner, ...approve)).toBe("409 ALREADY_EXISTS already_exists");
  await admin.post(...approve);
  expect((await reaches(push, "pushed")).resolved_by.actor_user_id).toBe(admin.userId);
});

test("a push that expires, or whose session ends while it waits for a worker, reads as rejected", async () => {
  const basis = {
    profile_id: profileId,
    repository_id: "shop",
    permission_wait: { expire_after_seconds: 1 },
  };
  const [brief, paused] = await Promise.all([idleSession(basis), idleSession()]);
  const expiring = await brief.reaches(await owner.post(brief.path), "rejected");
  expect(expiring).toMatchObject({ resolution_reason: "expired", resolved_by: null });

  await control(owner, paused.id, "pause");
  const push = await owner.post(paused.path);
  expect((await owner.post(`${paused.path}/${push.id}/approve`, { git_commit: paused.head })).state).toBe(
    "approved",
  );
  await control(owner, paused.id, "close");
  expect((await paused.reaches(push, "rejected")).resolution_reason).toBe("cancelled");
  expect([remote.tip(brief.id), remote.tip(paused.id)]).toEqual(["", ""]);
});

test("an approved push does not follow its repository's id to another address", async () => {
  const [first, second] = ["first", "second"].map((name) => makeRemote(join(scratch, name)));
  const profile_id = await addProfile(owner, { moving: { url: first.folder } });
  const { id, path, reaches } = await idleSession({ profile_id, repository_id: "moving" });
  const push = await owner.post(path);
  await owner.put("/v1/repositories/moving", { url: second.folder, branch: "trunk" });
  await allow(owner, id, push.id);
  const { push_receipt_id } = await reaches(push, "failed");
  expect((await owner.get(`/v1/receipts/${push_receipt_id}`)).error.message).toContain("has changed");
  expect([first.tip(id), second.tip(id)]).toEqual(["", ""]);
});
