import { addPerson, newEmail, newWorkspace, PASSWORD } from "../support";
import { expectAccessible, inBrowser, newPage, openAs } from "./support";

inBrowser("getting in", () => {
  let ws;
  beforeAll(async () => (ws = await newWorkspace()));

  test("a wrong password is refused, and the right one leads to the page that was asked for", async () => {
    const page = await newPage(ws.server.url);
    await page.goto("/inbox");
    await page.getByLabel("Email").fill(` ${ws.owner.email.toUpperCase()} `);
    await page.getByLabel(/^Password/).fill("not the password");
    await page.keyboard.press("Enter");
    expect(await page.getByRole("alert").innerText()).toMatch(/password/);
    await expectAccessible(page);

    await page.getByLabel(/^Password/).fill(PASSWORD);
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "Inbox" }).waitFor();
    await expectAccessible(page);
  });

  test("logging out ends the login", async () => {
    const page = await openAs(ws.owner, "/");
    await page.getByRole("button", { name: "The Owner" }).click();
    await page.getByRole("menuitem", { name: "Log out" }).click();
    await page.getByRole("heading", { name: "Log in" }).waitFor();
    expect((await page.request.get("/v1/auth/me")).status()).toBe(401);
  });

  test("a reset link sets a new password, logs in, and works once", async () => {
    const person = await addPerson(ws, "member");
    const { reset_token } = await ws.owner.post(`/v1/members/${person.userId}/password-reset`, {});
    const page = await newPage(ws.server.url);
    await page.goto(`/reset#${reset_token}`);
    await page.getByLabel(/^Password/).fill("short");
    await page.keyboard.press("Enter");
    await page.getByText(/^Must .*12/).waitFor();
    await expectAccessible(page);

    await page.getByLabel(/^Password/).fill("a much longer password");
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "Inbox" }).waitFor();
    await page.goto(`/reset#${reset_token}`);
    await page.getByRole("heading", { name: "This link no longer works" }).waitFor();
  });

  test("a revoked invite says so before anything is typed", async () => {
    const invite = await ws.owner.post("/v1/invites", { email: newEmail(), role: "member" });
    await ws.owner.delete(`/v1/invites/${invite.invite_id}`);
    const page = await newPage(ws.server.url);
    await page.goto(`/invite#${invite.invite_token}`);
    await page.getByRole("heading", { name: "This link no longer works" }).waitFor();
    expect(await page.getByRole("textbox").count()).toBe(0);
  });
});
