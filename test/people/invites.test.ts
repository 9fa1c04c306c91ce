import { addPerson, newEmail, newWorkspace, PASSWORD, Api } from "../support";

let ws;
beforeAll(async () => {
  ws = await newWorkspace();
});

const invite = (role = "member", by = ws.owner, email = newEmail()) =>
  by.post("/v1/invites", { email, role });
const accepting = ({ invite_token }) =>
  new Api(ws.server.url).refusal("POST", "/v1/invites/accept", { token: invite_token, password: PASSWORD });
const statusOf = async ({ invite_id }) =>
  (await ws.owner.get("/v1/invites")).items.find(({ id }) => id === invite_id).status;
const INVITATION = "query ($token: String!) { invitation(token: $token) { workspaceName email role } }";

test("an invitee sees what the link offers, accepts it and is logged in with that role", async () => {
  const email = newEmail();
  const made = await invite("admin", ws.owner, `  ${email.toUpperCase()} `);
  expect(made.link).toBe(`${ws.server.url}/invite#${made.invite_token}`);
  expect((Date.parse(made.expires_at) - Date.now()) / 86_400_000).toBeCloseTo(7, 1);
  expect(await statusOf(made)).toBe("pending");

  const invitee = new Api(ws.server.url);
  const { workspace } = await ws.owner.get("/v1/auth/me");
  const { invitation } = await invitee.graphql(INVITATION, { token: made.invite_token });
  expect(invitation).toEqual({ workspaceName: workspace.name, email, role: "ADMIN" });

  const { body: joined, headers } = await invitee.send("POST", "/v1/invites/accept", {
    token: ` ${made.invite_token}\n`,
    password: PASSWORD,
  });
  invitee.headers.cookie = headers.get("set-cookie").split(";")[0];
  expect(joined).toEqual({ user_id: expect.any(String), workspace, role: "admin" });
  expect((await invitee.get("/v1/auth/me")).user).toMatchObject({
    id: joined.user_id,
    email,
    display_name: email.split("@")[0],
  });
  expect(await statusOf(made)).toBe("accepted");
});

test("an invite is accepted once, however many try at once, and then cannot be revoked", async () => {
  const made = await invite();
  const answers = await Promise.all([1, 2, 3].map(() => accepting(made)));
  expect(answers.sort()).toEqual(["200", "409 INVITE_USED", "409 INVITE_USED"]);
  expect(await ws.owner.refusal("DELETE", `/v1/invites/${made.invite_id}`)).toBe("409 INVITE_USED");
});

test("a revoked invite and an unknown one look alike", async () => {
  const made = await invite();
  expect((await ws.owner.send("DELETE", `/v1/invites/${made.invite_id}`)).status).toBe(204);
  expect(await statusOf(made)).toBe("revoked");
  expect(await accepting(made)).toBe("410 INVITE_EXPIRED");
  expect(await accepting({ invite_token: "made up" })).toBe("410 INVITE_EXPIRED");
  const { errors } = await new Api(ws.server.url).sendGraphql(INVITATION, { token: made.invite_token });
  expect(errors[0].extensions.code).toBe("INVITE_EXPIRED");
});

test("a short password is refused, and leaves the invite usable", async () => {
  const made = await invite();
  const { status, body } = await new Api(ws.server.url).send("POST", "/v1/invites/accept", {
    token: made.invite_token,
    password: "short",
  });
  expect([status, body.error.details.issues[0].path]).toEqual([400, "password"]);
  expect(await accepting(made)).toBe("200");
});

test("a new invite replaces the pending one for that address", async () => {
  const email = newEmail();
  const first = await invite("admin", ws.owner, email);
  const second = await invite("member", ws.owner, email.toUpperCase());
  expect([await accepting(first), await accepting(second)]).toEqual(["410 INVITE_EXPIRED", "200"]);
});

test("an email belongs to one workspace, however it is typed", async () => {
  const other = await newWorkspace();
  for (const { email } of [ws.owner, other.owner]) {
    const body = { email: ` ${email.toUpperCase()}`, role: "member" };
    expect(await ws.owner.refusal("POST", "/v1/invites", body)).toBe("409 ALREADY_EXISTS");
  }
  const email = newEmail();
  const [here, there] = [await invite("member", ws.owner, email), await invite("member", other.owner, email)];
  expect(await other.owner.refusal("DELETE", `/v1/invites/${here.invite_id}`)).toBe("404 NOT_FOUND");
  expect([await accepting(there), await accepting(here)]).toEqual(["200", "409 ALREADY_EXISTS"]);
});

test("a member cannot invite, and an admin cannot invite an owner", async () => {
  const [member, admin] = await Promise.all([addPerson(ws), addPerson(ws, "admin")]);
  const inviting = (by, role) => by.refusal("POST", "/v1/invites", { email: newEmail(), role });
  expect(await inviting(member, "member")).toBe("403 FORBIDDEN role");
  expect(await member.refusal("GET", "/v1/invites")).toBe("403 FORBIDDEN role");
  expect(await inviting(admin, "owner")).toBe("403 OWNER_PROTECTED");
});

test("an invite lasts only while its maker could still make it", async () => {
  const maker = await addPerson(ws, "owner");
  const [ofOwner, ofAdmin] = [await invite("owner", maker), await invite("admin", maker)];
  await ws.owner.patch(`/v1/members/${maker.userId}`, { role: "admin" });
  expect([await statusOf(ofOwner), await statusOf(ofAdmin)]).toEqual(["revoked", "pending"]);
  await ws.owner.post(`/v1/members/${maker.userId}/disable`, {});
  expect(await accepting(ofAdmin)).toBe("410 INVITE_EXPIRED");
});

test("a retry makes one invite, and neither it nor the receipt shows the token again", async () => {
  const CREATE =
    "mutation ($input: CreateInviteInput!) { createInvite(input: $input) { invite { id } token link receiptId } }";
  const input = { email: newEmail(), role: "MEMBER", idempotencyKey: "once" };
  const { createInvite: first } = await ws.owner.graphql(CREATE, { input });
  const { createInvite: again } = await ws.owner.graphql(CREATE, { input });
  expect(again).toEqual({ ...first, token: null, link: null });
  expect((await ws.owner.get(`/v1/receipts/${first.receiptId}`)).result).toEqual({
    invite_id: first.invite.id,
  });
});
