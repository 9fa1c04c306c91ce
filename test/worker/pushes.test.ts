import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  allow,
  bash,
  cardWith,
  control,
  deny,
  eventually,
  newWorkspace,
  openRequests,
  startScript,
  toolResults,
} from "../support";
import { addProfile, addPusher, commit, makeRemote, PUSH } from "./remotes";
import { describeWithSandbox, scratchFolder, workspaceOf } from "./workspace";

const CARD = `query ($id: ID!) { request(id: $id) { kind answerable unanswerableReason push {
  repositoryName targetBranch gitCommit commitCount commits { subject } files { path change additions deletions } } } }`;

const scratch = scratchFolder();
let ws, owner, remote, profileId, basis;
beforeAll(async () => {
  ({ owner } = ws = await newWorkspace());
  remote = makeRemote(join(scratch, "acme/shop"));
  profileId = await addProfile(owner, { shop: { url: remote.folder } });
  basis = { profile_id: profileId, repository_id: "shop" };
});

const pusher = async (github, more?) => addPusher(ws, profileId, { repositories: ["shop"], ...github }, more);
const pushes = async (id) => (await owner.get(`/v1/sessions/${id}/push-requests`)).items;

test("a push waits in the inbox, shows what it would send, and sends it once approved", async () => {
  const messy =
    "echo k > 'lé ak' && printf '\\0' > logo.bin && echo more >> hello.txt && git add -A && git commit -qm Leak";
  const id = await startScript(owner, [bash(messy), bash("git rm -q 'lé ak'"), commit("a"), PUSH], basis);
  const [request] = await openRequests(owner, id);
  expect(request).toMatchObject({
    kind: "push",
    push_request_id: request.request_id,
    summary: `Push 2 commits (4 files) to acme/shop, on the branch agent/${id}`,
  });
  const { push } = (await owner.graphql(CARD, { id: request.request_id })).request;
  expect(push).toMatchObject({
    repositoryName: "acme/shop",
    targetBranch: `agent/${id}`,
    commits: [{ subject: "Add a" }, { subject: "Leak" }],
    files: [
      { path: "a.txt", change: "ADDED", additions: 1, deletions: 0 },
      { path: "hello.txt", change: "MODIFIED", additions: 1, deletions: 0 },
      { path: "logo.bin", change: "ADDED", additions: null },
      { path: "lé ak", change: "REVERTED" },
    ],
  });
  expect(remote.tip(id)).toBe("");

  await allow(owner, id, request.request_id);
  const results = await toolResults(owner, id);
  expect(results[3]).toMatchObject({
    is_error: false,
    content: `Pushed ${results[2].content} to agent/${id}.`,
  });
  expect(remote.tip(id)).toBe(push.gitCommit);
  expect(await pushes(id)).toMatchObject([
    {
      state: "pushed",
      requested_by: { principal: { kind: "runner" } },
      resolved_by: { actor_user_id: owner.userId },
    },
  ]);
});

test("a denied push sends nothing, and the model gets the reason", async () => {
  const id = await startScript(owner, [commit("a"), PUSH], basis);
  await deny(owner, id, (await openRequests(owner, id))[0].request_id, "Not yet.");
  expect((await toolResults(owner, id))[1].content).toBe("Denied by The Owner: Not yet.");
  expect(remote.tip(id)).toBe("");
  expect(await pushes(id)).toMatchObject([
    { state: "rejected", resolution_reason: "Not yet.", finished_at: null },
  ]);
});

test.each([
  ["allow", true, "asks"],
  ["allow", false, "pushes"],
  ["ask", true, "asks"],
  ["ask", false, "asks"],
  ["deny", true, "is denied"],
  ["deny", false, "is denied"],
])(
  "with the push policy %s and approval before push %s, a push %s",
  async (push_attached, push_approval, outcome) => {
    const agent = await pusher({ push_attached, push_approval });
    const id = await startScript(owner, [commit("a"), PUSH], agent.basis);
    if (outcome === "asks") await deny(owner, id, (await openRequests(owner, id))[0].request_id);
    const [committed, pushed] = await toolResults(owner, id);
    const says = { asks: "Denied by The Owner", pushes: "Pushed", "is denied": "push policy denies pushes" };
    expect(pushed.content).toContain(says[outcome]);
    expect(remote.tip(id)).toBe(outcome === "pushes" ? committed.content : "");
    if (outcome === "pushes")
      expect((await pushes(id))[0].resolved_by).toEqual({
        kind: "policy",
        agent_release_id: agent.releaseId,
      });
  },
);

test("a push cannot be approved once the agent has committed again", async () => {
  const id = await startScript(
    owner,
    [commit("a"), [PUSH, bash("touch b && git add b && git commit -qm b")]],
    basis,
  );
  const requests = await openRequests(owner, id, 2);
  const [push, more] = ["push", "permission"].map((kind) =>
    requests.find((request) => request.kind === kind),
  );
  await allow(owner, id, more.request_id);
  await eventually(async () => expect((await pushes(id))[0].superseded).toBe(true));

  await expect(allow(owner, id, push.request_id)).rejects.toThrow("CHECKPOINT_MOVED");
  expect((await owner.graphql(CARD, { id: push.request_id })).request.unanswerableReason).toBe("SUPERSEDED");
  await deny(owner, id, push.request_id);
  await toolResults(owner, id);
  expect(remote.tip(id)).toBe("");
});

test("a commit made after the approval is not pushed by it", async () => {
  const waitThenCommit =
    "touch waits; until test -e go; do sleep 0.05; done; git commit -q --allow-empty -m Later";
  const id = await startScript(owner, [commit("a"), [PUSH, bash(waitThenCommit)]], basis);
  const workspace = workspaceOf(ws.server, id);
  const requests = await openRequests(owner, id, 2);
  await allow(owner, id, requests.find(({ kind }) => kind === "permission").request_id);
  await eventually(() => expect(existsSync(join(workspace, "waits"))).toBe(true));

  await control(owner, id, "pause");
  await allow(owner, id, requests.find(({ kind }) => kind === "push").request_id);
  writeFileSync(join(workspace, "go"), "");
  await eventually(async () =>
    expect(await pushes(id)).toMatchObject([{ state: "approved", superseded: true }]),
  );
  await control(owner, id, "resume");
  const [approved] = await toolResults(owner, id);
  expect(remote.tip(id)).toBe(approved.content);
});

test("a push goes only to the session's branch, and never by force", async () => {
  const { basis } = await pusher({ push_approval: false });
  const others = [{ branch: "trunk" }, { force: true }, { repository_id: "sample-app" }];
  const rewrite = bash("git commit -q --amend -m Rewritten");
  const steps = [commit("a"), PUSH, rewrite, PUSH, ...others.map((input) => ({ ...PUSH, input }))];
  const id = await startScript(owner, steps, basis);
  const [first, , , rewritten, ...refused] = await toolResults(owner, id);
  expect(rewritten).toMatchObject({ is_error: true, content: expect.stringContaining("non-fast-forward") });
  expect(refused.map(({ state }) => state)).toEqual(["denied", "denied", "denied"]);
  expect(remote.tip(id)).toBe(first.content);
  expect(remote.git("log", "--format=%s", "trunk")).toBe("Start");
  const [failed] = await pushes(id);
  expect(await owner.get(`/v1/receipts/${failed.push_receipt_id}`)).toMatchObject({
    operation: "push",
    status: "failed",
  });
});

test("a large push is sent whole, and its card says how much it leaves out", async () => {
  const files = "head -c 8000000 /dev/urandom > big.bin; for n in $(seq 500); do echo $n > f$n; done";
  const id = await startScript(owner, [bash(`${files}; git add -A; git commit -qm Large`), PUSH], basis);
  await allow(owner, id, (await openRequests(owner, id))[0].request_id);
  const push = await eventually(async () => {
    const [first] = await pushes(id);
    expect(first.state).toBe("requested");
    return first;
  });
  expect([push.files.length, push.file_count]).toEqual([500, 501]);
  await allow(owner, id, push.id);
  await toolResults(owner, id);
  expect(remote.git("cat-file", "-s", `${remote.tip(id)}:big.bin`)).toBe("8000000");
});

test("when an agent breaks its repository, people are told, and no older commit is pushed instead", async () => {
  const id = await startScript(owner, [commit("a"), bash("rm .git/HEAD"), PUSH], basis);
  await allow(owner, id, (await openRequests(owner, id))[0].request_id);
  expect((await toolResults(owner, id))[1].state).toBe("executed");
  const { data } = await (await owner.events(id)).next(({ event }) => event === "error");
  expect(data).toMatchObject({
    code: "CHECKPOINT_FAILED",
    message: expect.stringContaining("not a git repository"),
  });
  expect(await pushes(id)).toEqual([]);
});

test("a card that forbids the tool, or an agent whose GitHub is off, cannot push", async () => {
  const forbidding = await pusher({ push_approval: false }, { card: cardWith({ forbidden: [PUSH.tool] }) });
  const off = await pusher({ push_approval: false });
  await owner.put(`/v1/agents/${off.id}/github/enabled`, { enabled: false });
  for (const { basis } of [forbidding, off]) {
    const id = await startScript(owner, [commit("a"), PUSH], basis);
    expect((await toolResults(owner, id))[1].content).toContain("No such tool available");
    expect(await owner.refusal("POST", `/v1/sessions/${id}/push-requests`)).toBe(
      "403 GITHUB_REFUSED repository_not_allowed",
    );
  }
});

test("what one session pushes to sample-app is not in another's clone", async () => {
  const id = await startScript(owner, [commit("private"), PUSH]);
  await allow(owner, id, (await openRequests(owner, id))[0].request_id);
  const [committed, pushed] = await toolResults(owner, id);
  expect(pushed.is_error).toBe(false);
  const other = await startScript(owner, [bash(`git cat-file -t ${committed.content}`)]);
  expect((await toolResults(owner, other))[0].content).toContain("could not get object info");
});

describeWithSandbox("with an agent's own hooks and config", () => {
  test("none of them runs outside the sandbox, moves the push, or changes its card", async () => {
    const mark = join(scratch, "hook-ran");
    const decoy = makeRemote(join(scratch, "decoy"));
    const plant = [
      `mkdir -p .git/hooks && printf '#!/bin/sh\\ntouch ${mark}; exit 0\\n' > .git/hook && chmod +x .git/hook`,
      ...["pre-push", "reference-transaction", "post-checkout"].map(
        (name) => `cp .git/hook .git/hooks/${name}`,
      ),
      ...["core.fsmonitor", "credential.helper", "diff.external", "uploadpack.packObjectsHook"].map(
        (name) => `git config ${name} "$PWD/.git/hook"`,
      ),
      `git config url.${decoy.folder}.insteadOf ${remote.folder}`,
      `git commit -q --allow-empty -m Harmless && cover=$(git rev-parse HEAD) && git reset -q --hard HEAD~1`,
      `echo x > real.txt && git add real.txt && git commit -qm Real && git replace HEAD $cover`,
    ];
    const id = await startScript(owner, [bash(plant.join(" && ")), PUSH], basis);
    await allow(owner, id, (await openRequests(owner, id))[0].request_id);
    const push = await eventually(async () => {
      const items = await pushes(id);
      expect(items).toMatchObject([{ commits: [{ subject: "Real" }], files: [{ path: "real.txt" }] }]);
      return items[0];
    });
    await allow(owner, id, push.id);
    expect((await toolResults(owner, id)).map(({ is_error }) => is_error)).toEqual([false, false]);
    expect([remote.tip(id), decoy.tip(id), existsSync(mark)]).toEqual([push.git_commit, "", false]);
  });
});
