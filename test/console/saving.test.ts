import { addOperatorProfile } from "../agents/support";
import { addAgent, addPerson, addTeam, attach, cardWith, newWorkspace } from "../support";
import {
  choose,
  chooseFromMenu,
  confirm,
  expectAccessible,
  fill,
  followLink,
  inBrowser,
  keepStale,
  openAs,
  pickRadio,
  press,
  shows,
  visit,
} from "./support";

const warnings = (page) => page.getByRole("alert", { name: "Before you go on" }).getByRole("listitem");

async function expectWarnings(page, ...expected) {
  await warnings(page).first().waitFor();
  expect(await warnings(page).allInnerTexts()).toEqual(expected.map((text) => expect.stringContaining(text)));
}

async function addName(page, label, name) {
  await page.getByRole("combobox", { name: label }).fill(name);
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
}

inBrowser("saving a form", () => {
  let ws, owner, team;
  beforeAll(async () => {
    ws = await newWorkspace();
    ({ owner } = ws);
    team = await addTeam(ws, { name: "Payments" });
  });

  test("a stale agent card shows the other's change and keeps it, and a fault stands by its field", async () => {
    const agent = await addAgent(owner, { teamId: team.id });
    const path = `/v1/agents/${agent.id}`;
    const page = await openAs(owner, `/agents/${agent.id}/card`);
    await addName(page, "Forbidden tools", "two words");
    await press(page, "Review and save");
    await confirm(page, "Save card");
    await shows(page, "“two words” must be the name of one tool, with no space or comma.");
    await press(page, "Discard");

    await keepStale(page);
    await addName(page, "Forbidden tools", "WebFetch");
    await owner.patch(path, { card: cardWith({ forbidden: ["Bash"] }) });
    await press(page, "Review and save");
    await confirm(page, "Save card");
    await shows(page, "Forbidden tools: was none, and is now Bash");
    await expectAccessible(page);
    await press(page, "Keep their change");
    await press(page, "Review and save");
    await confirm(page, "Save card");
    const { versions } = await owner.get(path);
    expect(versions.map(({ card }) => card.capabilities.forbidden)).toEqual([
      [],
      ["Bash"],
      ["Bash", "WebFetch"],
    ]);

    await page.getByRole("combobox", { name: "Forbidden tools" }).press("Backspace");
    await page.keyboard.press("Escape");
    await press(page, "Review and save");
    await expectWarnings(page, "No longer forbidden: WebFetch.");
  });

  test("a stale declaration does not turn two approvals into one, and doing so on purpose is said", async () => {
    await owner.put("/v1/tools/pay", { operation: "create" });
    const page = await openAs(owner, "/settings/tools");
    await chooseFromMenu(page, "pay", "Edit");
    await keepStale(page);
    await fill(page, { Summary: "Pay {amount}" });
    await owner.put("/v1/tools/pay", { operation: "create", approvals: 2 });
    await press(page, "Save declaration");
    await shows(page, "Approvals: was 1, and is now 2");
    await press(page, "Keep their change");
    await confirm(page, "Save declaration");
    expect(await owner.get("/v1/tools/pay")).toMatchObject({
      approvals: 2,
      summary_template: "Pay {amount}",
    });

    await press(page, "Declare a tool");
    await fill(page, { Tool: " pay " });
    await expectWarnings(page, "pay exists already", "need 1 approval, and no longer 2");
  });

  test.each([
    ["tools/refund", { operation: "create" }],
    ["mcp-servers/tasks", { url: "https://tasks.example/mcp" }],
    ["repositories/docs", { url: "https://git.example/docs" }],
  ])("the server refuses a save of %s that rests on another revision", async (path, body) => {
    const put = (expected_revision) => owner.send("PUT", `/v1/${path}`, { ...body, expected_revision });
    expect((await put(null)).status).toBe(200);
    const { status, body: refusal } = await put(null);
    expect([status, refusal.error.code]).toEqual([409, "REVISION_CONFLICT"]);
    expect((await put(refusal.error.details.revision)).status).toBe(200);
  });

  test("each dialog says who gains access, and what else goes", async () => {
    await owner.put("/v1/repositories/shop", { url: "https://git.example/shop" });
    const profile = await addOperatorProfile(owner, { name: "shop", repository_ids: ["shop"] });
    const agent = await addAgent(owner, { teamId: team.id, name: "Shopper", profileId: profile.id });
    const [spare, member, gate] = await Promise.all([addTeam(ws), addPerson(ws), attach(owner)]);
    await owner.post("/v1/webhooks", {
      kind: "slack",
      name: "#spare",
      url: "http://127.0.0.1:9/",
      team_id: spare.id,
    });

    const page = await openAs(owner, `/agents/${agent.id}/access`);
    page.on("dialog", (dialog) => dialog.accept());
    await press(page, "Change team");
    await choose(page, "Responsible team", "Unassigned");
    await expectWarnings(page, "Every member then sees");
    await confirm(page, "Cancel");

    await visit(page, `/teams/${spare.id}`);
    await press(page, "Delete");
    await expectWarnings(page, "get no more notices: #spare.");

    await visit(page, `/sessions/${gate.sessionId}`);
    await press(page, "Share");
    await pickRadio(page, "Workspace");
    await expectWarnings(page, "past messages and results too: every member.");
    await page.getByText(/pause and end it, and may be able to send it messages/).waitFor();
    await confirm(page, "Cancel");

    await visit(page, "/settings/agent-access");
    await pickRadio(page, "Every member");
    await press(page, "Save");
    await expectWarnings(page, "Every member then sees");
    await confirm(page, "Cancel");
    await press(page, "Discard");

    await followLink(page, "Repositories");
    await chooseFromMenu(page, "shop", "Remove");
    await expectWarnings(page, "This stops the agents that work in it: Shopper.");
    await confirm(page, "Remove repository");
    await followLink(page, "Agents");
    await shows(page.getByRole("row", { name: "Shopper" }), "Repository removed", "on shop v1");
    await owner.post(`/v1/installation-profiles/${profile.id}/block`);
    expect(
      (await member.graphql(`{ agent(id: "${agent.id}") { obstacle activeRepositoryId } }`)).agent,
    ).toEqual({ obstacle: "PROFILE_BLOCKED", activeRepositoryId: null });
  });

  test("another base keeps a new profile's mode, tools and questions, and a release says which profile it lacks", async () => {
    await owner.put("/v1/repositories/new", { url: "https://git.example/new" });
    const page = await openAs(owner, "/settings/new-profile");
    await pickRadio(page, "Plan");
    await page.getByRole("checkbox", { name: "Write", exact: true }).uncheck();
    await addName(page, "Always ask", "npm run deploy");
    await choose(page, "Base", "attached v1");
    expect(await page.getByRole("radio", { name: "Plan" }).isChecked()).toBe(true);
    expect(await page.getByRole("checkbox", { name: "Write", exact: true }).isChecked()).toBe(false);
    await shows(page, "npm run deploy");
    await press(page, "Discard");

    const agent = await addAgent(owner, { teamId: team.id });
    await owner.put(`/v1/agents/${agent.id}/github/settings`, {
      settings: { repositories: ["new"], push_approval: true },
      start_repository_id: "new",
    });
    await visit(page, `/agents/${agent.id}/releases`);
    await press(page, "New release");
    await page
      .getByText("The agent starts in new, which this profile does not list. No profile does yet.")
      .waitFor();
  });
});
