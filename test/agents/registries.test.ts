import { addPerson, attach, newWorkspace } from "../support";
import { addOperatorProfile, errorOf, judgeIn, sessionRefusal } from "./support";

let owner, member, stranger;
beforeAll(async () => {
  const ws = await newWorkspace();
  owner = ws.owner;
  member = await addPerson(ws);
  stranger = (await newWorkspace()).owner;
});

// Nothing here connects to it: no hosted session begins while a server is registered.
const URL = "https://tasks.example/mcp";

test.each([
  [
    "tools",
    "create_task",
    { operation: "create", summary_template: "Create '{title}'", link_path: "/url", approvals: 2 },
    { operation: "read" },
  ],
  ["mcp-servers", "tasks", { url: URL, credential_ref: "tasks-token" }, { url: URL }],
  [
    "repositories",
    "shop",
    { url: "/srv/git/acme/shop.git", branch: "trunk", credential_ref: "git" },
    { url: "/srv/git/shop" },
  ],
])(
  "admins put and delete %s, which members read and other workspaces do not",
  async (kind, name, full, bare) => {
    const path = `/v1/${kind}/${name}`;
    expect(await member.refusal("PUT", path, full)).toBe("403 FORBIDDEN role");
    const { receipt_id } = await owner.put(path, full);
    expect((await owner.get(`/v1/receipts/${receipt_id}`)).target_ref.resource.id).toBe(name);
    expect((await owner.put(path, full)).receipt_id).toBeNull();
    expect((await member.get(`/v1/${kind}`)).items).toContainEqual(expect.objectContaining(full));

    expect(JSON.stringify(await stranger.get(`/v1/${kind}`))).not.toContain(name);
    expect(await stranger.refusal("DELETE", path)).toBe("404 NOT_FOUND");
    expect(await member.refusal("DELETE", path)).toBe("403 FORBIDDEN role");

    await owner.put(path, bare);
    const replaced = await member.get(path);
    expect(replaced).toMatchObject(bare);
    for (const field of Object.keys(full).filter((key) => !(key in bare)))
      expect(replaced[field]).not.toEqual(full[field]);
    await owner.delete(path);
    expect(await member.refusal("GET", path)).toBe("404 NOT_FOUND");
    expect(await owner.refusal("DELETE", path)).toBe("404 NOT_FOUND");
  },
);

test.each([
  ["tools/Bash", { operation: "read" }, "name"],
  ["tools/Monitor", { operation: "read" }, "name"],
  ["tools/mcp__tasks__*", { operation: "read" }, "name"],
  ["tools/send", { operation: "write" }, "operation"],
  ["tools/send", { operation: "create", link_path: "task.url" }, "link_path"],
  ["tools/send", { operation: "create", approvals: 6 }, "approvals"],
  ["mcp-servers/github", { url: URL }, "name"],
  ["mcp-servers/a__b", { url: URL }, "name"],
  ["mcp-servers/tasks", { url: "file:///srv/mcp" }, "url"],
  ["mcp-servers/tasks", { url: "http://[bad" }, "url"],
  ["mcp-servers/tasks", { url: URL, credential_ref: "Bearer abc" }, "credential_ref"],
  ["repositories/.hidden", { url: "/srv/git/shop" }, "id"],
  ["repositories/shop", { url: "git@git.example:acme/shop.git" }, "url"],
  ["repositories/shop", { url: "ext::true" }, "url"],
  ["repositories/shop", { url: "--bare" }, "url"],
  ["repositories/shop", { url: "relative/shop" }, "url"],
  ["repositories/shop", { url: "/srv/git/shop", branch: "--force" }, "branch"],
  ["repositories/shop", { url: "/srv/git/shop", branch: "a..b" }, "branch"],
])("PUT %s with %j is refused for its %s", async (path, body, field) => {
  expect(await errorOf(owner, "PUT", `/v1/${path}`, body)).toMatchObject({
    status: 400,
    details: { issues: [{ path: field }] },
  });
});

test.each([
  "https://ada:hunter2@git.example/acme/shop",
  "https://hunter2@git.example/acme/shop",
  "https://git.example/shop?access_token=hunter2",
  "https://git.example/shop?team=1&apiKey=hunter2",
])("the address %s is refused, and its credential is not echoed", async (url) => {
  for (const kind of ["mcp-servers", "repositories"]) {
    const error = await errorOf(owner, "PUT", `/v1/${kind}/leaky`, { url });
    expect(error).toMatchObject({
      status: 400,
      message: expect.stringContaining("must not contain a credential"),
    });
    expect(JSON.stringify(error)).not.toContain("hunter2");
  }
});

test.each([
  [" HTTPS://git.example/acme/shop.git\n", "https://git.example/acme/shop.git"],
  ["http://git.example:8080/acme/shop/", "http://git.example:8080/acme/shop/"],
  ["file:///srv/acme/shop.git", "file:///srv/acme/shop.git"],
  ["/srv/my repositories/acme/shop", "/srv/my repositories/acme/shop"],
])("the repository at %j is acme/shop", async (typed, url) => {
  const { repository } = await owner.put("/v1/repositories/typed", { url: typed });
  expect(repository).toEqual({
    id: "typed",
    full_name: "acme/shop",
    url,
    branch: "main",
    credential_ref: null,
  });
});

test("no session begins in a repository that has been removed", async () => {
  await owner.put("/v1/repositories/gone", { url: "/srv/git/gone" });
  const profile = await addOperatorProfile(owner, { repository_ids: ["gone"] });
  await owner.delete("/v1/repositories/gone");
  expect(await sessionRefusal(owner, { profile_id: profile.id, repository_id: "gone" })).toBe(
    "422 UNSUPPORTED_CAPABILITY",
  );
});

test("what a server says of its tools is only a suggestion, until an admin declares them in one step", async () => {
  const gate = await attach(member);
  const tools = [
    { name: "find", description: "Finds a contact\u0000", annotations: { readOnlyHint: true } },
    { name: "get_all" },
    { name: "addNote" },
    { name: "merge", annotations: { destructiveHint: true } },
    { name: "rename_contact", annotations: { destructiveHint: true } },
    { name: "not a name" },
    { name: "get_all" },
  ];
  await Promise.all(
    [tools, [...tools].reverse()].map((each) => gate.api.post("/gate/tools", { server: "crm", tools: each })),
  );
  expect((await member.get("/v1/mcp-servers")).items).toEqual([
    { name: "crm", url: null, credential_ref: null },
  ]);
  const seen = async () => (await member.get("/v1/mcp-servers/crm/tools")).items;
  const suggested = await seen();
  expect(suggested).toMatchObject([
    { full_name: "mcp__crm__addNote", suggested_operation: "create", declaration: null },
    { name: "find", suggested_operation: "read", description: "Finds a contact" },
    { name: "get_all", suggested_operation: "update" },
    { name: "merge", suggested_operation: "delete" },
    { name: "rename_contact", suggested_operation: "update" },
  ]);
  expect(await stranger.refusal("GET", "/v1/mcp-servers/crm/tools")).toBe("404 NOT_FOUND");

  const judge = await judgeIn(member, {});
  expect(await judge("mcp__crm__find")).toBe("ask");
  const declarations = suggested.map((tool) => ({
    name: tool.full_name,
    operation: tool.suggested_operation,
  }));
  const withBash = { tools: [...declarations, { name: "Bash", operation: "read" }] };
  expect(await owner.refusal("POST", "/v1/tools", withBash)).toBe("400 BAD_REQUEST");
  expect(await judge("mcp__crm__find")).toBe("ask");
  await owner.post("/v1/tools", { tools: declarations });
  expect((await seen()).map(({ declaration }) => declaration)).toMatchObject(declarations);
  expect([await judge("mcp__crm__find"), await judge("mcp__crm__merge")]).toEqual(["allow", "ask"]);

  await owner.delete("/v1/mcp-servers/crm");
  expect((await member.get("/v1/mcp-servers")).items).toEqual([]);
  expect(await judge("mcp__crm__find")).toBe("allow");
});

test("a workspace keeps 5,000 seen tools at most, and still updates those that it has", async () => {
  const gate = await attach(stranger);
  const report = (server, description) =>
    gate.api.post("/gate/tools", {
      server,
      tools: Array.from({ length: 500 }, (_, n) => ({ name: `t${n}`, description })),
    });
  for (let n = 0; n <= 10; n++) await report(`s${n}`, "Old");
  await report("s0", "New");
  expect((await stranger.get("/v1/mcp-servers")).items).toHaveLength(10);
  expect((await stranger.get("/v1/mcp-servers/s0/tools")).items[499].description).toBe("New");
});

test.each(["mcp-servers", "repositories"])(
  "of the credentials under workspaces/, %s can name only those in their own workspace's folder",
  async (kind) => {
    const path = `/v1/${kind}/private`;
    const slugOf = async (api) => (await api.get("/v1/auth/me")).workspace.slug;
    const [own, other] = await Promise.all([owner, stranger].map(slugOf));
    const register = (folder) =>
      owner.refusal("PUT", path, { url: URL, credential_ref: `workspaces/${folder}/token` });
    for (const folder of [other, `/${other}`, `./${other}`, `${own}x`])
      expect([folder, await register(folder)]).toEqual([folder, "400 BAD_REQUEST"]);
    expect(await register(own)).toBe("200");
    await owner.delete(path);
  },
);
