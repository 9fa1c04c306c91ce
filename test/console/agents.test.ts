import { addAgent, addPerson, addTeam, attach, newWorkspace } from "../support";
import { choose, confirm, fill, followLink, inBrowser, openAs, pickRadio, press, shows } from "./support";

inBrowser("an agent's pages", () => {
  let ws, team, teammate;
  beforeAll(async () => {
    ws = await newWorkspace();
    teammate = await addPerson(ws);
    team = await addTeam(ws, { members: [teammate] });
  });

  test("a card is replayed before it is saved, holds once it is released, and the agent can be halted", async () => {
    const agent = await addAgent(ws.owner, { teamId: team.id, profileId: "attached" });
    const echo = async () => (await (await attach(ws.owner, { agent_id: agent.id })).harmless()).state;
    await echo();
    const page = await openAs(ws.owner, `/agents/${agent.id}/card`);
    await page.getByRole("combobox", { name: "A rule for one tool" }).fill(" Bash ");
    await page.keyboard.press("Enter");
    await press(page, "Review and save");
    await shows(page, "1 of 1 recorded call would get another verdict.");
    await confirm(page, "Save card");
    expect(await echo()).toBe("started");

    await followLink(page, "released and activated");
    await press(page, "New release");
    await confirm(page, "Create release");
    await press(page, "Activate");
    await confirm(page, "Activate release");
    const gate = await attach(ws.owner, { agent_id: agent.id });
    expect((await gate.harmless()).state).toBe("pending");

    await press(page, "Halt");
    await fill(page, { Reason: "It loops" });
    await confirm(page, "Halt agent");
    await shows(page, "This agent is halted", "It loops");
    expect((await gate.harmless()).state).toBe("denied");
  });

  test("a first save with Approve before push off says so and is confirmed, and the tab says what pushes do", async () => {
    const agent = await addAgent(ws.owner, { teamId: team.id });
    const page = await openAs(ws.owner, `/agents/${agent.id}/github`);
    await shows(page, "Until these settings are saved and released, every push waits for a person.");
    expect(await page.getByRole("switch", { name: "Approve before push" }).isChecked()).toBe(false);
    await choose(page, "Granted repositories", "sample-app");
    await page.keyboard.press("Escape");
    await press(page, "Save");
    await shows(
      page,
      "“Approve before push” is off, so pushes will go ahead without asking. Today they wait for one person.",
    );
    await confirm(page, "Cancel");
    await pickRadio(page, "Deny");
    await shows(page, "are denied");
    await press(page, "Save");
    await confirm(page, "Save settings");
    await shows(page, "Saved for the next release");
    const { agentSettings } = await ws.owner.graphql(
      `{ agentSettings(agentId: "${agent.id}") { github { settings { repositories pushApproval pushAttached } } } }`,
    );
    expect(agentSettings.github.settings).toEqual({
      repositories: ["sample-app"],
      pushApproval: false,
      pushAttached: "DENY",
    });
  });

  test("a member of its team reads the settings and changes none, and an outsider does not get them", async () => {
    const agent = await addAgent(ws.owner, { teamId: team.id });
    const inside = await openAs(teammate, `/agents/${agent.id}`);
    for (const [tab, text] of Object.entries({
      Card: "Forbidden",
      Releases: "Effective tools",
      Access: "Administrators",
      Credentials: "The card names none.",
      GitHub: "Push policy",
    })) {
      await followLink(inside, tab);
      await shows(inside, text);
      expect(await inside.locator("main").locator("input, button").count()).toBe(0);
    }

    const outside = await openAs(await addPerson(ws), `/agents/${agent.id}/card`);
    await shows(outside, "About", team.name);
    expect(await outside.locator("main").innerText()).not.toMatch(/Card|Release|claude-sonnet/);
  });
});
