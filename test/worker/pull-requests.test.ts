import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { gitHubAddress } from "../../worker/tools/repositories/github";
import { allow, bash, newWorkspace, openRequests, script, startScript, toolResults } from "../support";
import { startGitHub } from "./github";
import { addProfile, addPusher, commit, makeRemote, PUSH } from "./remotes";
import { addSecret, describeWithSandbox, scratchFolder } from "./workspace";

const TOKEN = "github-token-5e1d";
const scratch = scratchFolder();
const step = (name, input = {}) => ({ tool: `mcp__github__${name}`, input });
const OPEN = step("create_pull_request", {
  title: "Add a",
  body: "Why: {owner}",
  base: "other",
  head: "trunk",
});

let ws, owner, github, repositories, basis;
beforeAll(async () => {
  ({ owner } = ws = await newWorkspace());
  github = await startGitHub(makeRemote(join(scratch, "shop")), TOKEN);
  const docs = { url: makeRemote(join(scratch, "docs")).folder };
  repositories = {
    shop: { url: github.url, credential_ref: addSecret(ws.server, TOKEN) },
    docs,
    ungranted: docs,
  };
  const settings = { repositories: ["shop", "docs"], push_approval: false };
  ({ basis } = await addPusher(ws, await addProfile(owner, repositories), settings));
});

test("a session pushes over HTTP, and opens, edits, closes and comments on its pull request, each with a link", async () => {
  const id = await startScript(owner, [commit("a"), PUSH, OPEN], basis);
  const [{ content: head }, pushed, opened] = await toolResults(owner, id);
  const { number } = JSON.parse(opened.content);
  const page = `${github.web}/pull/${number}`;
  expect([pushed.link, opened.link]).toEqual([`${github.web}/commit/${head}`, page]);

  const later = [
    step("update_pull_request", { number, title: "Add the letter a", state: "closed", base: "other" }),
    step("comment_pull_request", { number, body: "Done." }),
  ];
  await owner.post(`/v1/sessions/${id}/messages`, { message: script(later) });
  expect((await toolResults(owner, id, 2)).map(({ link }) => link)).toEqual([page, `${page}#issuecomment-1`]);
  expect(github.requests.slice(-3)).toEqual([
    {
      method: "POST",
      path: "/pulls",
      fields: { title: "Add a", body: "Why: {owner}", head: `agent/${id}`, base: "trunk" },
    },
    { method: "PATCH", path: `/pulls/${number}`, fields: { title: "Add the letter a", state: "closed" } },
    { method: "POST", path: `/issues/${number}/comments`, fields: { body: "Done." } },
  ]);
  expect(spawnSync("grep", ["-r", TOKEN, join(ws.server.dataDir, "workspaces", id)]).status).toBe(1);
});

test("the server denies a call on a pull request that another session opened", async () => {
  const opened = (await toolResults(owner, await startScript(owner, [commit("a"), PUSH, OPEN], basis)))[2];
  const { number } = JSON.parse(opened.content);
  const sent = github.requests.length;
  const steps = [
    step("update_pull_request", { number, state: "closed" }),
    step("comment_pull_request", { number, body: "Mine now." }),
    step("comment_pull_request", { body: "No number." }),
  ];
  for (const result of await toolResults(owner, await startScript(owner, steps, basis)))
    expect(result).toMatchObject({
      state: "denied",
      content: expect.stringContaining("that this session opened"),
    });
  expect(github.requests).toHaveLength(sent);
});

test("the model hears why GitHub refused", async () => {
  const id = await startScript(owner, [OPEN, commit("a"), PUSH, OPEN, OPEN], basis);
  const [unpushed, , , , twice] = await toolResults(owner, id);
  expect(unpushed).toMatchObject({
    is_error: true,
    content: expect.stringMatching(/^GitHub answered 422: .*"head"/),
  });
  expect(twice.content).toContain("A pull request already exists");
});

test("in plan mode a pull request asks first, in plain words", async () => {
  const profile_id = await addProfile(owner, repositories, { permission_mode: "plan" });
  const id = await startScript(owner, [OPEN], { profile_id, repository_id: "shop" });
  expect(await openRequests(owner, id)).toMatchObject([
    { summary: `Open pull request 'Add a' from agent/${id}` },
  ]);
});

test("a granted repository is attached for reading and stays out of commits, and no other is", async () => {
  const steps = [
    step("list_repositories"),
    step("attach_repository", { repository_id: "docs" }),
    { tool: "Read", input: { file_path: "attached-repositories/docs/hello.txt" } },
    bash("git status --porcelain"),
    step("attach_repository", { repository_id: "ungranted" }),
  ];
  const id = await startScript(owner, steps, basis);
  const [listed, , read, status, ungranted] = await toolResults(owner, id);
  expect(JSON.parse(listed.content)).toEqual({
    own: { id: "shop", branch: "trunk", push_branch: `agent/${id}` },
    attachable: [{ id: "docs", branch: "trunk" }],
  });
  expect(read).toMatchObject({ is_error: false, content: expect.stringMatching(/1\shello/) });
  expect(status.content).toBe("(no output)");
  expect(ungranted.state).toBe("denied");
});

describeWithSandbox("in the sandbox", () => {
  const outside = scratchFolder();

  test("a symlink does not lead an attached repository out of the workspace", async () => {
    const steps = [
      bash(`ln -s ${outside} attached-repositories`),
      step("attach_repository", { repository_id: "docs" }),
    ];
    const id = await startScript(owner, steps, basis);
    await allow(owner, id, (await openRequests(owner, id))[0].request_id);
    expect((await toolResults(owner, id)).map(({ is_error }) => is_error)).toEqual([false, true]);
    expect(readdirSync(outside)).toEqual([]);
  });
});

test.each([
  ["https://github.com/acme/shop.git", "https://api.github.com"],
  ["https://GitHub.com/acme/shop/", "https://api.github.com"],
  ["https://acme.ghe.com/acme/shop", "https://api.acme.ghe.com"],
  ["https://github.com.example:8443/acme/shop.git/", "https://github.com.example:8443/api/v3"],
])("the API of %s is at %s", (url, baseUrl) => {
  expect(gitHubAddress(url)).toEqual({ baseUrl, owner: "acme", repo: "shop" });
});

test.each(["/srv/git/acme/shop", "https://git.example/group/acme/shop.git"])(
  "%s has no pull requests",
  (url) => {
    expect(() => gitHubAddress(url)).toThrow("Pull requests need a repository on GitHub");
  },
);
