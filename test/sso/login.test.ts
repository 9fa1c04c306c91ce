import { isAllowedIssuer } from "../../subgraphs/access-control/single-sign-on/openid";
import { newMachine } from "../client/support/machine";
import {
  addPerson,
  addTeam,
  Api,
  countersign,
  eventually,
  newWorkspace,
  onPostgres,
  PASSWORD,
} from "../support";
import { CLIENT, setUpSso } from "./support";

const hoursUntil = (time) => Math.round((Date.parse(time) - Date.now()) / 3_600_000);

let ws, idp, path, anyone;
beforeAll(async () => {
  ws = await newWorkspace();
  idp = await setUpSso(ws);
  path = `/v1/workspaces/${ws.id}/sso`;
  anyone = new Api(ws.server.url);
});

function loginAs(id, claims?) {
  idp.setAccount(id, claims);
  return idp.login(id);
}

test("a newcomer joins as a member, for 12 hours that use does not renew", async () => {
  const ada = await loginAs("ada", { name: "Ada L.", email: `Ada@${idp.domain.toUpperCase()}` });
  expect(hoursUntil(ada.login.expires_at)).toBe(12);
  const me = await ada.send("GET", "/v1/auth/me");
  expect(me.body).toMatchObject({
    user: { email: `ada@${idp.domain}`, display_name: "Ada L." },
    principal: { role: "member" },
  });
  expect(me.headers.getSetCookie()).toEqual([]);
  expect(await anyone.refusal("POST", "/v1/auth/login", { email: me.body.user.email, password: "" })).toBe(
    "401 UNAUTHORIZED",
  );
});

test.each([
  ["an address that is not verified", () => ({ email_verified: false }), "email_unverified"],
  ["no word on verification", () => ({ email_verified: undefined }), "email_unverified"],
  [
    "the owner's address, not verified",
    () => ({ email: ws.owner.email, email_verified: "false" }),
    "email_unverified",
  ],
  ["a kelvin sign for a k", () => ({ email: `\u212aim@${idp.domain}` }), "email_unverified"],
  ["another domain", () => ({ email: "eve@elsewhere.example" }), "domain_not_allowed"],
  ["a subdomain", () => ({ email: `eve@mail.${idp.domain}` }), "domain_not_allowed"],
  ["a domain that only ends alike", () => ({ email: `eve@not${idp.domain}` }), "domain_not_allowed"],
])("nobody joins with %s", async (_, claims, reason) => {
  expect(await loginAs("eve", claims())).toBe(reason);
  await eventually(async () => {
    const { items } = await ws.owner.get("/v1/audit?action=login_failed");
    expect(items[0].detail).toMatchObject({ subject: "eve", cause: reason, ip_address: "127.0.0.1" });
  });
});

test("a person is known by subject, and an address that passes to someone else opens nothing", async () => {
  const ben = await loginAs("ben");
  const renamed = await loginAs("ben", { email: `benjamin@${idp.domain}` });
  expect(renamed.userId).toBe(ben.userId);
  expect((await renamed.get("/v1/auth/me")).user.email).toBe(`benjamin@${idp.domain}`);

  expect(await loginAs("ben2", { email: `benjamin@${idp.domain}` })).toBe("other_identity");
  await ws.owner.delete(`/v1/members/${ben.userId}/identity`);
  expect(await renamed.refusal("GET", "/v1/auth/me")).toBe("401 UNAUTHORIZED");
  expect((await idp.login("ben2")).userId).toBe(ben.userId);

  await ws.owner.post(`/v1/members/${ben.userId}/disable`);
  expect(await idp.login("ben2")).toBe("disabled");
});

test("an open invite gives its role", async () => {
  await ws.owner.post("/v1/invites", { email: `cy@${idp.domain}`, role: "admin" });
  expect((await loginAs("cy")).login.role).toBe("admin");
});

test("groups set the teams that follow them, and leave the others alone", async () => {
  const [finance, onCall, chess] = await Promise.all([addTeam(ws), addTeam(ws), addTeam(ws)]);
  const group_teams = [
    { group: " Finance ", team_id: finance.id },
    { group: "sre", team_id: onCall.id },
    { group: "dba", team_id: onCall.id },
  ];
  await ws.owner.patch(path, { group_teams });
  async function teamsWith(groups) {
    const dee = await loginAs("dee", { groups });
    const { me } = await dee.graphql("{ me { user { teams { id } } } }");
    return new Set(me.user.teams.map(({ id }) => id));
  }
  expect(await teamsWith(["finance", "dba", chess.name])).toEqual(new Set([finance.id, onCall.id]));
  await ws.owner.post(`/v1/teams/${chess.id}/members`, { user_id: (await idp.login("dee")).userId });
  expect(await teamsWith("sre")).toEqual(new Set([onCall.id, chess.id]));
  expect(await teamsWith(undefined)).toEqual(new Set([chess.id]));

  await ws.owner.delete(`/v1/teams/${finance.id}`);
  expect(await teamsWith(["finance"])).toEqual(new Set([chess.id]));
  expect((await ws.owner.get(path)).provider.group_teams).toEqual(group_teams.slice(1));
});

test("a code works once, in the browser that asked for it, and from our own page", async () => {
  idp.setAccount("flo");
  const [mine, other] = [await idp.authorize("flo"), await idp.authorize("flo")];
  const finish = (body, headers?) => anyone.refusal("POST", "/v1/auth/sso/finish", body, headers);
  expect(await finish({ ...mine, attempt: other.attempt })).toBe("401 UNAUTHORIZED provider_failed");
  expect(await finish(mine, { "x-requested-with": null })).toBe("403 FORBIDDEN cross_site");
  expect(await finish(mine)).toBe("200");
  expect(await finish(mine)).toBe("401 UNAUTHORIZED provider_failed");
  expect(await idp.login("unknown to the provider")).toBe("provider_failed");
});

test("only an owner sets it, a fault is named, and the secret is never shown", async () => {
  const admin = await addPerson(ws, "admin");
  expect(await admin.refusal("PATCH", path, { groups_claim: "roles" })).toBe("403 FORBIDDEN role");
  const otherTeam = await addTeam(await newWorkspace());
  for (const [change, fault] of [
    [{ issuer: `${idp.issuer}/other`, client_secret: "s" }, /^issuer: did not answer as an OpenID provider/],
    [{ issuer: `${idp.issuer}/other` }, /^client_secret: is required/],
    [{ allowed_domains: ["*"] }, /^allowed_domains.0: must be a domain/],
    [{ group_teams: [{ group: "a", team_id: otherTeam.id }] }, /^group_teams.0.team_id: is not a team/],
    [{ required: true }, /^required: can be on only once/],
  ])
    expect((await ws.owner.send("PATCH", path, change)).body.error.message).toMatch(fault);

  const typed = {
    issuer: ` ${idp.issuer}/.well-known/openid-configuration\n`,
    allowed_domains: [` @${idp.domain.toUpperCase()}`],
  };
  const saved = await ws.owner.patch(path, typed);
  expect(saved.provider).toMatchObject({ issuer: idp.issuer, allowed_domains: [idp.domain] });
  const log = await eventually(async () => {
    const text = JSON.stringify(await admin.get("/v1/audit?limit=100"));
    expect(text).toContain(saved.receipt_id);
    return text;
  });
  expect(JSON.stringify([saved, await admin.get(path), log])).not.toContain(CLIENT.client_secret);
});

test.each([
  ["https://id.example.com", "https://gate.example.com", true],
  ["http://localhost:8080", "http://127.0.0.1:4000", true],
  ["http://127.0.0.1:8080", "https://gate.example.com", false],
  ["http://id.example.com", "http://127.0.0.1:4000", false],
  ["http://127.0.0.1.example.com", "http://127.0.0.1:4000", false],
])("the issuer %s for the server %s is allowed: %s", (issuer, server, allowed) => {
  expect(isAllowedIssuer(issuer, server)).toBe(allowed);
});

async function startLogin(flags = []) {
  const machine = newMachine();
  const ended = machine.countersign(["login", "--url", ws.server.url, ...flags]);
  const code = await new Promise((resolve) =>
    ended.child.stdout.on("data", (text) => resolve(/\/device#(\S+)/.exec(text)?.[1])),
  );
  return { ended, codePath: `/v1/auth/device/codes/${code.toLowerCase()}` };
}

test("`countersign login` is confirmed in a browser elsewhere, and its key lasts 12 hours", async () => {
  const gus = await loginAs("gus");
  const [allowed, refused] = await Promise.all([startLogin(), startLogin(["--browser"])]);
  const key = await gus.key(["workspace:manage"]);
  expect(await key.refusal("POST", allowed.codePath, { allow: true })).toMatch(/^40[13]/);
  await gus.post(allowed.codePath, { allow: true });
  expect(await ws.owner.refusal("POST", allowed.codePath, { allow: true })).toBe("404 NOT_FOUND");
  await gus.post(refused.codePath, { allow: false });

  expect(await allowed.ended).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`acts as gus@${idp.domain}, until`),
  });
  expect(await refused.ended).toMatchObject({ code: 1, stderr: expect.stringContaining("was refused") });
  const [, made, ...more] = (await gus.get("/v1/api-keys")).items;
  expect([made.scopes, hoursUntil(made.expires_at), more]).toEqual([
    ["sessions:read", "sessions:write"],
    12,
    [],
  ]);
});

onPostgres("the next morning", () => {
  test("the login has ended, and logging in again from that browser keeps its place", async () => {
    const hal = await loginAs("hal");
    const logins = () => ws.server.sql("SELECT id FROM logins WHERE user_id = $1", [hal.userId]);
    const before = await logins();
    await ws.server.sql("UPDATE logins SET expires_at = now() WHERE user_id = $1", [hal.userId]);
    expect(await hal.refusal("GET", "/v1/auth/me")).toBe("401 UNAUTHORIZED");
    expect(await (await idp.login("hal", hal)).refusal("GET", "/v1/auth/me")).toBe("200");
    expect(await hal.refusal("GET", "/v1/auth/me")).toBe("401 UNAUTHORIZED");
    expect(await logins()).toEqual(before);
  });
});

test("requiring it ends passwords, and the operator can let them back in", async () => {
  const { invite_token } = await ws.owner.post("/v1/invites", { email: `ivy@${idp.domain}`, role: "member" });
  const owner = await loginAs("owner");
  expect(owner.userId).toBe(ws.owner.userId);
  await owner.patch(path, { required: true });

  const byPassword = () =>
    anyone.refusal("POST", "/v1/auth/login", { email: ws.owner.email, password: PASSWORD });
  expect(await ws.owner.refusal("GET", "/v1/auth/me")).toBe("401 UNAUTHORIZED");
  expect(await byPassword()).toBe("403 FORBIDDEN sso_required");
  expect(
    await anyone.refusal("POST", "/v1/invites/accept", { token: invite_token, password: PASSWORD }),
  ).toBe("403 FORBIDDEN sso_required");
  expect(await owner.refusal("PATCH", path, { client_id: "mistyped" })).toBe("400 BAD_REQUEST");

  const command = countersign(["allow-passwords", ws.slug.toUpperCase(), "--data", ws.server.dataDir]);
  expect(await command.ended).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Passwords work again."),
  });
  expect(await byPassword()).toBe("200");

  const ivy = await loginAs("ivy");
  const { reset_token } = await owner.post(`/v1/members/${ivy.userId}/password-reset`);
  await owner.delete(path);
  expect(await ivy.refusal("GET", "/v1/auth/me")).toBe("401 UNAUTHORIZED");
  await anyone.post("/v1/auth/password", { reset_token, password: PASSWORD });
  expect((await Api.login(ws.server.url, `ivy@${idp.domain}`, PASSWORD)).userId).toBe(ivy.userId);
});
