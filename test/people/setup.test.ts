import { Api, bootstrap, countersign, PASSWORD, startServer } from "../support";

const TOKEN = "the-one-time-token-of-the-first-owner";
const FORM = {
  email: "Ada@Setup.example ",
  password: PASSWORD,
  display_name: "Ada",
  workspace_name: "Acme",
  workspace_slug: "acme",
};

// These tests follow one server from its first start, in order.
let server, anyone;
beforeAll(async () => {
  server = await startServer({ env: { BOOTSTRAP_TOKEN: TOKEN } });
  anyone = new Api(server.url);
});

const settingUp = (bootstrap_token, more = {}) =>
  anyone.refusal("POST", "/v1/auth/bootstrap", { ...FORM, bootstrap_token, ...more });
const operate = (...args) =>
  countersign([...args, "--data", server.dataDir], { DATABASE_URL: server.databaseUrl }).ended;
const tokenOf = ({ stdout }) => new URL(stdout.trim()).hash.slice(1);

test("the first owner's token works once, and a wrong form does not spend it", async () => {
  expect(await anyone.graphql("{ needsSetup }")).toEqual({ needsSetup: true });
  expect(await settingUp(`not-${TOKEN}`)).toBe("401 UNAUTHORIZED");
  expect(await settingUp(TOKEN, { password: "short" })).toBe("400 BAD_REQUEST");
  const answers = await Promise.all([1, 2, 3].map(() => settingUp(TOKEN)));
  expect(answers.sort()).toEqual(["201", "401 UNAUTHORIZED", "401 UNAUTHORIZED"]);
  expect(await anyone.graphql("{ needsSetup }")).toEqual({ needsSetup: false });
});

test("workspace create prints a link for another workspace, which a taken name or email does not spend", async () => {
  const printed = await operate("workspace", "create");
  expect(printed.stdout).toBe(`${server.url}/setup#${tokenOf(printed)}\n`);
  expect(await settingUp(tokenOf(printed), { email: "new@setup.example" })).toBe("409 ALREADY_EXISTS");
  expect(await settingUp(tokenOf(printed), { workspace_slug: "new" })).toBe("409 ALREADY_EXISTS");
  const { owner } = await bootstrap(server, tokenOf(printed));
  expect((await owner.get("/v1/members")).items).toHaveLength(1);
  expect(await settingUp(tokenOf(printed))).toBe("401 UNAUTHORIZED");
});

test("not even an owner may use the operator's operations", async () => {
  const owner = await Api.login(server.url, FORM.email, PASSWORD);
  for (const operation of [
    "mutation { createSetupLink }",
    `mutation { createResetLink(input: { email: "${FORM.email}" }) }`,
    "{ allWorkspaces { slug } }",
    '{ checkAuditChain(workspaceId: "any", kept: []) { hash } }',
  ]) {
    expect((await owner.sendGraphql(operation)).errors).toMatchObject([
      { extensions: { code: "UNAUTHORIZED" } },
    ]);
  }
});

test("password-reset names an address that it does not know", async () => {
  expect(await operate("password-reset", "nobody@setup.example")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("nobody@setup.example"),
  });
});

test("password-reset lets a locked-out owner back in, even from a stopped server, and the log says so", async () => {
  await server.stop();
  const printed = await operate(
    "password-reset",
    " ADA@setup.example",
    "--public-url",
    "https://gate.example",
  );
  expect(printed.stdout).toBe(`https://gate.example/reset#${tokenOf(printed)}\n`);
  await server.start({ BOOTSTRAP_TOKEN: `another-${TOKEN}` });

  await anyone.post("/v1/auth/password", { reset_token: tokenOf(printed), password: "a new long password" });
  const owner = await Api.login(server.url, FORM.email, "a new long password");
  const { items } = await owner.get("/v1/audit?action=create_password_reset");
  expect(items).toMatchObject([
    { actor: { principal: { kind: "operator" } }, detail: { email: "ada@setup.example" } },
  ]);
});

test("a new BOOTSTRAP_TOKEN makes no second first owner", async () => {
  expect(await settingUp(`another-${TOKEN}`)).toBe("409 BOOTSTRAP_DONE");
});
