import { addPerson, newEmail, newWorkspace, Api } from "../support";

const NEW = "another long password";

let ws;
beforeAll(async () => {
  ws = await newWorkspace();
});

const loggingIn = (email, password) =>
  new Api(ws.server.url).refusal("POST", "/v1/auth/login", { email, password });
const resetFor = (person, by = ws.owner) => by.post(`/v1/members/${person.userId}/password-reset`, {});
const resetting = ({ reset_token }) =>
  new Api(ws.server.url).refusal("POST", "/v1/auth/password", { reset_token, password: NEW });

describe("logging in", () => {
  test("takes the email with capitals and spaces, and sets a cookie that scripts cannot read", async () => {
    const { email, password, userId } = ws.owner;
    const { body, headers } = await new Api(ws.server.url).send("POST", "/v1/auth/login", {
      email: ` ${email.toUpperCase()} `,
      password,
    });
    expect(body).toMatchObject({ user_id: userId, workspace_id: ws.id, role: "owner" });
    expect(body.scopes).toContain("sessions:recover");
    expect(headers.get("set-cookie")).toMatch(/Max-Age=1209600; Path=\/; HttpOnly; SameSite=Lax$/);
  });

  test("is refused without X-Requested-With, and from another site", async () => {
    const body = JSON.stringify({ email: ws.owner.email, password: ws.owner.password });
    for (const headers of [{}, { "x-requested-with": "x", origin: "https://elsewhere.example" }]) {
      expect((await fetch(`${ws.server.url}/v1/auth/login`, { method: "POST", headers, body })).status).toBe(
        403,
      );
    }
  });

  test("answers five wrong guesses, however many are sent at once, for a known or an unknown address", async () => {
    const person = await addPerson(ws);
    for (const email of [person.email, newEmail()]) {
      const answers = await Promise.all(Array.from({ length: 8 }, () => loggingIn(email, "wrong")));
      expect(answers.sort()).toEqual([
        ...Array(5).fill("401 UNAUTHORIZED"),
        ...Array(3).fill("429 RATE_LIMITED"),
      ]);
    }
    const { status, headers } = await new Api(ws.server.url).send("POST", "/v1/auth/login", {
      email: person.email,
      password: person.password,
    });
    expect(status).toBe(429);
    expect(Number(headers.get("retry-after"))).toBeGreaterThan(800);

    await resetting(await resetFor(person));
    expect(await loggingIn(person.email, NEW)).toBe("200");
  });

  test("with the right password is never limited, however many do it at once", async () => {
    const answers = await Promise.all(
      Array.from({ length: 8 }, () => loggingIn(ws.owner.email, ws.owner.password)),
    );
    expect(answers).toEqual(Array(8).fill("200"));
  });

  test("logging out ends that login alone", async () => {
    const second = await Api.login(ws.server.url, ws.owner.email, ws.owner.password);
    const { status, headers } = await second.send("POST", "/v1/auth/logout");
    expect([status, headers.get("set-cookie")]).toEqual([204, expect.stringContaining("Max-Age=0")]);
    expect(await second.refusal("GET", "/v1")).toBe("401 UNAUTHORIZED");
    expect(await ws.owner.refusal("GET", "/v1")).toBe("200");
  });
});

describe("changing a password", () => {
  test("keeps this login, and ends the others and any reset link", async () => {
    const person = await addPerson(ws);
    const elsewhere = await Api.login(ws.server.url, person.email, person.password);
    const reset = await resetFor(person);
    const { status } = await person.send("POST", "/v1/auth/password", {
      current_password: person.password,
      password: NEW,
    });
    expect(status).toBe(204);
    expect(await person.refusal("GET", "/v1")).toBe("200");
    expect(await elsewhere.refusal("GET", "/v1")).toBe("401 UNAUTHORIZED");
    expect(await resetting(reset)).toBe("401 UNAUTHORIZED");
    expect(await loggingIn(person.email, person.password)).toBe("401 UNAUTHORIZED");
    expect(await loggingIn(person.email, NEW)).toBe("200");
  });

  test("needs a login, the current password, a long new one and exactly one proof", async () => {
    const person = await addPerson(ws);
    const key = await person.key(["workspace:manage"]);
    const right = { current_password: person.password, password: NEW };
    const changing = (who, body) => who.refusal("POST", "/v1/auth/password", body);
    expect(await changing(new Api(ws.server.url), right)).toBe("401 UNAUTHORIZED");
    expect(await changing(key, right)).toBe("403 FORBIDDEN scope");
    expect(await changing(person, { ...right, current_password: "wrong" })).toBe(
      "401 UNAUTHORIZED wrong_password",
    );
    expect(await changing(person, { ...right, password: "short" })).toBe("400 BAD_REQUEST");
    expect(await changing(person, { password: NEW })).toBe("400 BAD_REQUEST");
    expect(await changing(person, { ...right, reset_token: "both" })).toBe("400 BAD_REQUEST");
    expect(await loggingIn(person.email, person.password)).toBe("200");
  });
});

describe("a reset link", () => {
  test("names its account, works once and ends every login", async () => {
    const person = await addPerson(ws);
    const reset = await resetFor(person);
    expect(reset.link).toBe(`${ws.server.url}/reset#${reset.reset_token}`);
    const seen = await new Api(ws.server.url).graphql(
      "query ($token: String!) { resetAccount(resetToken: $token) { email } }",
      { token: reset.reset_token },
    );
    expect(seen.resetAccount.email).toBe(person.email);

    const answers = await Promise.all([1, 2, 3].map(() => resetting(reset)));
    expect(answers.sort()).toEqual(["204", "401 UNAUTHORIZED", "401 UNAUTHORIZED"]);
    expect(await person.refusal("GET", "/v1")).toBe("401 UNAUTHORIZED");
    expect(await loggingIn(person.email, NEW)).toBe("200");
  });

  test("is void after a newer one, the person's promotion, or its maker's demotion", async () => {
    const [admin, person] = await Promise.all([addPerson(ws, "admin"), addPerson(ws)]);
    const setRole = (who, role) => ws.owner.patch(`/v1/members/${who.userId}`, { role });
    for (const event of [
      () => resetFor(person),
      () => setRole(person, "admin"),
      () => setRole(admin, "member"),
    ]) {
      const reset = await resetFor(person, admin);
      await event();
      expect(await resetting(reset)).toBe("401 UNAUTHORIZED");
    }
  });
});
