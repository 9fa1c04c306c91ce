import { Api, bash, newEmail, operatorOf, PASSWORD, script, sharedServer } from "../support";
import { cardOf, choose, expectAccessible, fill, inBrowser, newPage, PHONE, press, shows } from "./support";

const QUESTION = {
  tool: "AskUserQuestion",
  input: {
    questions: [
      {
        question: "Which database?",
        header: "Store",
        multiSelect: false,
        options: [
          { label: "PostgreSQL", description: "A server" },
          { label: "SQLite", description: "A file" },
        ],
      },
    ],
  },
};

const goTo = (page, screen) =>
  page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: screen }).click();

async function setUp(page, email) {
  const { createSetupLink } = await operatorOf(sharedServer()).graphql("mutation { createSetupLink }");
  await page.goto(createSetupLink);
  await fill(page, {
    "Workspace name": `Café ${email.slice(0, 8)}`,
    "Your name": "The Owner",
    Email: email,
    Password: PASSWORD,
  });
  await expectAccessible(page);
  await press(page, "Create workspace");
  return createSetupLink;
}

async function trySample(page) {
  await press(page, "Run the sample agent");
  await press(cardOf(page, ".env"), "Allow");
  await shows(cardOf(page, ".env"), "Executed");
  await press(cardOf(page, "rm -r test"), "Deny");
  await page.getByText("That was the whole loop").last().waitFor();
}

async function invite(page, guest) {
  await goTo(page, "Members");
  await press(page, "Invite");
  await fill(page.getByRole("dialog"), { Email: newEmail() });
  await page.getByRole("radio", { name: "Admin" }).check();
  await press(page, "Create invite link");
  await guest.goto(await page.getByText("/invite#").innerText());
  await press(page, "Done");
  await fill(guest, { "Your name": "The Approver", Password: PASSWORD });
  await expectAccessible(guest);
  await press(guest, "Join workspace");
  await guest.getByRole("heading", { name: "Inbox" }).waitFor();
}

async function releaseAgent(page) {
  await goTo(page, "Teams");
  await press(page, "New team");
  await fill(page.getByRole("dialog"), { Name: "Platform" });
  await press(page, "Create team");
  await choose(page, "Add a member", "The Approver");
  await page.getByRole("cell", { name: "The Approver" }).first().waitFor();

  await goTo(page, "Agents");
  await press(page, "New agent");
  await fill(page.getByRole("dialog"), { Name: "Janitor" });
  await choose(page, "Responsible team", "Platform");
  await press(page, "Create agent");
  await page.getByRole("link", { name: "Make a release" }).click();
  await press(page, "New release");
  await choose(page, "Profile", "claude-coding-local");
  await press(page, "Create release");
  await press(page, "Activate");
  await press(page, "Activate release");
  await page.getByText(/^Release .* is active/).waitFor();
}

inBrowser("a new team's first day", () => {
  test("they set up, try the sample, invite, release an agent, and approve, deny, answer and let a card expire", async () => {
    const { url } = sharedServer();
    const [desk, phone] = await Promise.all([newPage(url), newPage(url, { viewport: PHONE })]);
    const email = newEmail();
    const link = await setUp(desk, email);
    await trySample(desk);
    await phone.goto(link);
    await shows(phone, "This link no longer works");
    await invite(desk, phone);
    await releaseAgent(desk);

    await goTo(desk, "Sessions");
    await desk.getByRole("link", { name: "New session" }).click();
    await choose(desk, "Agent or profile", "Janitor");
    await fill(desk, {
      Message: script([bash("rm README.md && echo removed"), bash("rm -r src"), QUESTION]),
      Title: "Spring clean",
    });
    await press(desk, "Start session");

    await press(cardOf(phone, "rm README.md"), "Allow");
    await shows(cardOf(desk, "rm README.md"), "Approved by The Approver. It ran.", "removed");

    await cardOf(phone, "rm -r src").getByLabel("Reason").fill("We still need it");
    await press(cardOf(phone, "rm -r src"), "Deny");
    await shows(cardOf(desk, "rm -r src"), "Denied by The Approver: We still need it");

    await phone.getByRole("radio", { name: "SQLite" }).check();
    await expectAccessible(phone);
    await press(phone, "Send answer");
    await shows(cardOf(desk, "question"), "Answered by The Approver.", "SQLite");
    await shows(desk, "done");

    const owner = await Api.login(url, email, PASSWORD);
    const { workspace } = await owner.get("/v1/auth/me");
    await owner.patch(`/v1/workspaces/${workspace.id}/permission-policy`, { request_ttl_seconds: 1 });
    await fill(desk, { Message: script([bash("rm -r test")], { id: "late" }) });
    await press(desk, "Send");
    await shows(cardOf(desk, "rm -r test"), "Expired", "Nobody answered in time.");
  }, 180_000);
});
