import {
  addAgent,
  addPerson,
  addTeam,
  attach,
  bash,
  eventually,
  newWorkspace,
  startScript,
  turnEnded,
} from "../support";
import {
  choose,
  confirm,
  fill,
  followLink,
  inBrowser,
  openAs,
  press,
  propose,
  shows,
  visit,
} from "./support";

inBrowser("finding a call", () => {
  test("one key opens the search, which leads to the call in its thread, which has a search of its own", async () => {
    const { owner } = await newWorkspace();
    const gate = await attach(owner, { title: "Claude Code in shop", prompt: "Tidy the\norders table" });
    await propose(gate, "echo needle_one");
    for (let n = 0; n < 60; n++) await propose(gate, `echo filler ${n}`);
    await propose(gate, "rm needle");
    const hosted = await startScript(owner, [bash("echo hosted needle")]);
    await turnEnded(owner, hosted);
    const page = await openAs(owner, "/inbox");
    await shows(page, "1 request is waiting.");
    const calls = page.getByRole("list", { name: "Calls" }).getByRole("link");
    const lists = (amount) => eventually(async () => expect(await calls.count()).toBe(amount));
    const current = page.getByRole("region", { name: "Thread" }).locator("[aria-current]");

    await page.keyboard.type("/NEEDLE");
    await lists(3);
    await page.getByLabel("Verdict").selectOption("Allowed");
    await lists(2);
    await calls.first().click();
    await current.getByText("echo hosted needle").first().waitFor();
    await page.goBack();
    await calls.filter({ hasText: "Tidy the orders table" }).click();
    await current.getByText("echo needle_one").first().waitFor();
    await eventually(async () => expect((await current.boundingBox()).y).toBeGreaterThan(0));
    expect(await current.locator("time").count()).toBe(1);

    await fill(page, { "Search this thread": "42 filler" });
    await current.getByText("echo filler 42").first().waitFor();
    await shows(page, "1 of 1");

    await press(page, "Rename this session");
    await fill(page.getByRole("dialog"), { Title: "Orders, tidied" });
    await confirm(page, "Rename");
    await followLink(page.getByRole("navigation"), "Sessions");
    await fill(page, { "Search sessions": "tidied orders" });
    await eventually(async () =>
      expect(await page.getByRole("list", { name: "Sessions" }).getByRole("link").allInnerTexts()).toEqual([
        expect.stringContaining("Orders, tidied"),
      ]),
    );
  });

  test("sessions and calls filter by person, day and archived agent", async () => {
    const ws = await newWorkspace();
    const { owner } = ws;
    const member = await addPerson(ws);
    const agent = await addAgent(owner, {
      teamId: (await addTeam(ws)).id,
      name: "Old bot",
      profileId: "attached",
    });
    const gates = [
      await attach(owner, { title: "Bot's", agent_id: agent.id }),
      await attach(member, { title: "Member's" }),
    ];
    await member.post(`/v1/sessions/${gates[1].sessionId}/share`, { scope: "workspace" });
    for (const gate of gates) await gate.harmless();
    await owner.delete(`/v1/agents/${agent.id}`);
    const page = await openAs(owner, "/");
    for (const [address, name] of [
      ["/sessions", "Sessions"],
      ["/search", "Calls"],
    ]) {
      const rows = page.getByRole("list", { name }).getByRole("link");
      const lists = (title) =>
        eventually(async () => expect(await rows.allInnerTexts()).toEqual([expect.stringContaining(title)]));
      await visit(page, address);
      await choose(page, "Agent", "Old bot (archived)");
      await lists("Bot's");
      await press(page, "Any agent");
      await page.getByRole("combobox", { name: "Started by" }).fill(member.email);
      await page.getByRole("option", { name: member.email }).click();
      await lists("Member's");
      await page.getByLabel("To", { exact: true }).fill("2020-01-01");
      await shows(page, "Nothing matches");
    }
  });
});
