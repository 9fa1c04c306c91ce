import { newMachine } from "../client/support/machine";
import { startSlack } from "../slack/mock-slack";
import { CLIENT, startProvider } from "../sso/support";
import { addPerson, addTeam, attach, newWorkspace, startServer } from "../support";
import {
  choose,
  confirm,
  expectAccessible,
  fill,
  inBrowser,
  newPage,
  openAs,
  press,
  shows,
  visit,
} from "./support";

inBrowser("what a company sets up", () => {
  test("single sign-on, from the owner's form to a newcomer's terminal", async () => {
    const ws = await newWorkspace();
    const [idp] = await Promise.all([startProvider(ws), addTeam(ws, { name: "Finance" })]);
    const settings = await openAs(ws.owner, "/settings/single-sign-on");
    await shows(settings, `${ws.server.url}/sso/${ws.slug}`);
    await fill(settings, {
      Issuer: idp.issuer,
      "Client id": CLIENT.client_id,
      "Client secret": CLIENT.client_secret,
    });
    await settings.getByRole("combobox", { name: "Allowed domains" }).fill(idp.domain);
    await settings.keyboard.press("Enter");
    await press(settings, "Add group");
    await fill(settings, { "Group 1": "finance" });
    await choose(settings, "Team 1", "Finance");
    await press(settings, "Save");
    await confirm(settings, "Save single sign-on");
    await settings.getByRole("switch", { name: /^Require/ }).waitFor();

    const login = newMachine().countersign(["login", "--url", ws.server.url]);
    const link = await new Promise((resolve) =>
      login.child.stdout.on("data", (text) => resolve(/http\S+/.exec(text)?.[0])),
    );
    const page = await newPage(ws.server.url, { alsoAt: idp.issuer });
    await page.goto(link);
    await page.getByRole("button", { name: "Use single sign-on" }).waitFor();
    if (await page.getByLabel("Workspace").count()) await fill(page, { Workspace: ws.slug.toUpperCase() });

    async function atProvider(account) {
      await press(page, "Use single sign-on");
      await fill(page, { Account: account });
      await page.keyboard.press("Enter");
    }
    await atProvider("nobody");
    await page
      .getByRole("alert")
      .getByText(/access_denied/)
      .waitFor();
    await expectAccessible(page);
    idp.setAccount("ada", { name: "Ada", groups: ["finance"] });
    await atProvider("ada");

    await shows(page, link.split("#")[1], `ada@${idp.domain}`);
    await expectAccessible(page);
    await press(page, "Allow this login");
    await shows(page, "Logged in. You can go back to the terminal.");
    expect(await login).toMatchObject({ code: 0 });
    await visit(page, "/teams");
    await shows(page, "Finance");
  });

  test("Slack, from the manifest to a click", async () => {
    const slack = await startSlack();
    const ws = await newWorkspace(await startServer({ args: ["--no-worker"], env: slack.env }));
    const [app] = [slack.addApp(), await addTeam(ws, { name: "Finance" })];
    const account = app.addAccount(ws.owner.email);
    const page = await openAs(ws.owner, "/settings/slack");
    await page.getByText("socket_mode_enabled").waitFor();
    await expectAccessible(page);
    await fill(page, { "Bot token": app.tokens.bot_token, "App-level token": app.tokens.app_token });
    await press(page, "Add channel");
    await fill(page, { "Channel 1": "#finance" });
    await choose(page, "Team 1", "Finance");
    await press(page, "Save");
    await confirm(page, "Save Slack");
    await page.getByText("and not its name").waitFor();
    await fill(page, { "Channel 1": app.addChannel([account]) });
    await press(page, "Save");
    await confirm(page, "Save Slack");
    await shows(page, "Connected", "Acme");

    const gate = await attach(ws.owner);
    await app.allow(account, await app.message((await gate.risky()).request_id, account));
    expect(await gate.risky("risky", { wait_seconds: 30 })).toMatchObject({ run: true });
  });

  test("oversight is told after a login and on the session", async () => {
    const ws = await newWorkspace();
    const [member, settings] = await Promise.all([addPerson(ws), openAs(ws.owner, "/settings/oversight")]);
    await settings.getByRole("switch").check();
    await press(settings, "Save");
    await confirm(settings, "Turn on");

    const page = await openAs(member, `/sessions/${(await attach(member)).sessionId}`);
    await shows(page, "Oversight is on", "Overseen", "Its creator, and owners and admins");
    await expectAccessible(page);
    await press(page, "Dismiss");
    await page.getByText("Oversight is on").waitFor({ state: "detached" });
    await page.context().clearCookies();
    await page.reload();
    await fill(page, { Email: member.email, Password: member.password });
    await page.keyboard.press("Enter");
    await shows(page, "Oversight is on");
  });

  test("a data policy is set, a card says that it was masked, and its session is erased", async () => {
    const ws = await newWorkspace();
    const page = await openAs(ws.owner, "/settings/data");
    await fill(page, { "Days to keep": "30", "Your own patterns": "CUST-(\n" });
    await press(page, "Save");
    await page.getByRole("dialog").getByRole("button", { name: "Save data policy" }).click();
    await page
      .getByText(/is not a pattern/)
      .first()
      .waitFor();
    await page.keyboard.press("Escape");
    await fill(page, { "Your own patterns": "\n CUST-\\d{6} \n" });
    await press(page, "Save");
    await shows(page, /older than 30 days are then removed/);
    await confirm(page, "Save data policy");
    expect(await ws.owner.get(`/v1/workspaces/${ws.id}/data-policy`)).toMatchObject({
      retention_days: 30,
      redact: { credentials: true, patterns: ["CUST-\\d{6}"] },
    });

    const gate = await attach(ws.owner);
    await gate.call("one", "Bash", { command: "rm -rf customers/CUST-123456" });
    await gate.call("two", "Bash", { command: "echo marmalade" });
    await gate.end();
    await visit(page, `/sessions/${gate.sessionId}`);
    await shows(page, /were masked when the call ended/, "echo marmalade");
    await press(page, "Erase");
    await confirm(page, "Erase session");
    await shows(page, /were erased with their session/);
    await page
      .getByText(/marmalade|customers/)
      .first()
      .waitFor({ state: "detached" });
  });

  test("a credential is limited to a team", async () => {
    const ws = await newWorkspace();
    const { id, name } = await addTeam(ws, { name: "Finance" });
    const page = await openAs(ws.owner, "/settings/credentials");
    await press(page, "Limit a credential");
    await fill(page.getByRole("dialog"), { Credential: "bank/token" });
    await choose(page, "Teams", name);
    await page.keyboard.press("Tab");
    await confirm(page, "Save limit");
    await shows(page, "bank/token");
    expect((await ws.owner.get("/v1/credential-limits")).items).toEqual([
      { credential_ref: "bank/token", teams: [{ id, name }] },
    ]);
  });
});
