import { attach, bash, eventually, newWorkspace, script } from "../support";
import { fill, followLink, inBrowser, loseReply, openAs, press, shows, visit } from "./support";

const UNREACHABLE = /The server cannot be reached/;

inBrowser("a change happens once, and no work is lost", () => {
  test("after a lost reply, Start session and Send run once, and what was typed meanwhile stays", async () => {
    const { owner } = await newWorkspace();
    const page = await openAs(owner, "/sessions/new");
    await fill(page, { Message: script([bash("echo one")]) });
    await loseReply(page, "CreateSession");
    await press(page, "Start session");
    await page.getByText(UNREACHABLE).waitFor();
    await page.getByRole("button", { name: "Start session" }).dblclick();
    await shows(page, "done");
    const { items } = await owner.get("/v1/sessions");
    expect(items).toHaveLength(1);

    await loseReply(page, "SendMessage");
    const field = page.getByLabel("Message");
    await field.pressSequentially("again\n");
    await page.getByText(UNREACHABLE).waitFor();
    await field.pressSequentially(" and more");
    await press(page, "Send");
    await eventually(async () => expect(await field.inputValue()).toBe("and more"));
    expect((await owner.get(`/v1/sessions/${items[0].id}/turns`)).items.slice(1)).toMatchObject([
      { message: "again" },
    ]);
  });

  test("a double click makes one key, a lost secret is explained, and an Allow that arrived shows no error", async () => {
    const { owner } = await newWorkspace();
    const page = await openAs(owner, "/keys");
    const keys = async () => (await owner.graphql("{ apiKeys { nodes { name } } }")).apiKeys.nodes;
    await press(page, "New key");
    await fill(page, { Name: "Twice" });
    await page
      .getByRole("button", { name: "Create key" })
      .evaluate((button) => [button.click(), button.click()]);
    await press(page, "Done");
    await loseReply(page, "CreateApiKey");
    await press(page, "New key");
    await fill(page, { Name: "Lost" });
    await press(page, "Create key");
    await page.getByText(UNREACHABLE).waitFor();
    await press(page, "Create key");
    await shows(page, "It was made, but its reply was lost");
    await press(page, "Done");
    expect(await keys()).toEqual([{ name: "Twice" }, { name: "Lost" }]);

    await owner.put("/v1/tools/pay", { operation: "create", approvals: 2 });
    await (await attach(owner)).call("pay", "pay", {});
    await visit(page, "/inbox");
    await loseReply(page, "AnswerRequest");
    await press(page, "Allow");
    await page.locator("button:not([data-loading])", { hasText: "You approved" }).waitFor();
    expect(await page.getByText(UNREACHABLE).count()).toBe(0);
  });

  test("Back, a link and G then I each ask before they drop a draft, and a typed number or date is kept", async () => {
    const { owner } = await newWorkspace();
    const page = await openAs(owner, "/audit", { locale: "en-US" });
    await page.getByLabel("From").pressSequentially("12282026");
    await page.waitForURL("**/audit?from=2026-12-28");

    await followLink(page, "Settings");
    await page.getByRole("textbox", { name: "Requests expire after" }).selectText();
    await page.keyboard.type("1.5");
    for (const leave of [
      () => page.evaluate(() => history.back()),
      () => followLink(page, "Sessions"),
      () => page.keyboard.press("Escape").then(() => page.keyboard.type("gi")),
    ]) {
      await Promise.all([page.waitForEvent("dialog").then((dialog) => dialog.dismiss()), leave()]);
      await eventually(async () => expect(await page.evaluate(() => location.pathname)).toBe("/settings"));
    }
    await press(page, "Review and save");
    await shows(page.getByRole("dialog"), "90 seconds");
  });
});
