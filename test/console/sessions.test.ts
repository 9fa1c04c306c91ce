import {
  addAgent,
  addPerson,
  addTeam,
  attach,
  bash,
  newWorkspace,
  script,
  startServer,
  WORKER_TOKEN,
  Api,
  startScript,
} from "../support";
import { commit } from "../worker/remotes";
import {
  cardOf,
  expectAccessible,
  expectNoSidewaysScroll,
  inBrowser,
  openAs,
  PHONE,
  press,
  propose,
  shows,
} from "./support";

inBrowser("sessions", () => {
  test("a session is started, remembers and forgets a call, is interrupted, pushed, paused and ended", async () => {
    const { owner } = await newWorkspace();
    const page = await openAs(owner, "/sessions/new");
    await page.getByRole("combobox", { name: "Agent or profile" }).click();
    await page.getByRole("option", { name: "claude-coding-local" }).click();
    await page
      .getByLabel("Message")
      .fill(`Tidy up\n${script([bash("touch x"), bash("touch x"), commit("a")])}`);
    await expectAccessible(page);
    await press(page, "Start session");

    await page.getByLabel("Remember my approval").check();
    await press(page, "Allow");
    await shows(page, "Tidy up", "done", "Idle");
    expect(await page.getByRole("article").count()).toBe(1);
    await press(page, "Revoke");
    await shows(page, "That call will ask again");

    await page.getByLabel("Message").fill(script([bash("touch x")], { id: "again" }));
    await page.keyboard.press("Enter");
    await shows(page, "Pending");
    await expectAccessible(page);
    await press(page, "Interrupt");
    await shows(page, "Cancelled", "Interrupted");

    await press(page, "Push");
    await shows(cardOf(page, "Push 1 commit"), "Add a", "a.txt");
    await press(page, "Pause");
    await page.getByText("no call starts until you resume").waitFor();
    await press(page, "Resume");
    await press(page, "Allow");
    await shows(cardOf(page, "Push 1 commit"), "Executed");

    await press(page, "End");
    await press(page, "End session");
    await shows(page, "This session has ended.");
    await page.setViewportSize(PHONE);
    await expectNoSidewaysScroll(page);
  });

  test("the list filters and counts, and a share by name reaches someone outside the agent", async () => {
    const ws = await newWorkspace();
    const [outsider, team] = await Promise.all([addPerson(ws), addTeam(ws)]);
    const agent = await addAgent(ws.owner, { teamId: team.id, profileId: "attached" });
    await attach(ws.owner, { title: "Quiet one" });
    const gate = await attach(ws.owner, { title: "Busy one", agent_id: agent.id });
    await propose(gate, "rm it");

    const page = await openAs(ws.owner, "/sessions");
    await shows(page, "Quiet one", "All 2");
    await expectAccessible(page);
    await press(page, "Needs input 1");
    await page.getByText("Quiet one").waitFor({ state: "detached" });
    await page.getByRole("searchbox").fill(" QUIET ");
    await shows(page, "Nothing matches", "All 1");
    await page.getByRole("searchbox").fill("");
    await page.getByRole("link", { name: "Busy one" }).click();

    const path = `/v1/sessions/${gate.sessionId}`;
    expect(await outsider.refusal("GET", path)).toBe("404 NOT_FOUND");
    await press(page, "Share");
    await page.getByText("The audience is limited").waitFor();
    await expectAccessible(page);
    await page.getByRole("radio", { name: "People" }).check();
    await page.getByRole("combobox", { name: "Add a person" }).fill(outsider.email.slice(0, 10));
    await page.getByRole("option", { name: outsider.email }).click();
    await press(page, "Save");
    await shows(page, "Sharing saved");
    expect(await page.locator(":focus").innerText()).toBe("Share");
    expect(await outsider.refusal("GET", path)).toBe("200");
  });

  test("a thread of 5,000 events opens at its end, and draws only the rows near the screen", async () => {
    const { owner } = await newWorkspace(await startServer({ args: ["--no-worker"] }));
    const sessionId = await startScript(owner, []);
    const { claimTurn } = await Api.bearer(owner.url, WORKER_TOKEN).graphql(
      "mutation { claimTurn(sandboxed: true) { leaseToken } }",
    );
    const say = (from, length) =>
      Api.bearer(owner.url, claimTurn.leaseToken).graphql(
        "mutation ($events: [EngineEventInput!]!) { renewLease appendEvents(events: $events) }",
        {
          events: Array.from({ length }, (_, n) => ({
            type: "ASSISTANT",
            data: { text: `Reply ${from + n}` },
          })),
        },
      );
    for (let from = 0; from < 5000; from += 100) await say(from, 100);

    const page = await openAs(owner, `/sessions/${sessionId}`);
    const thread = page.getByRole("region", { name: "Thread" });
    async function expectWindowAround(number) {
      await shows(thread, `Reply ${number}`);
      const drawn = (await thread.getByText(/^Reply/).allInnerTexts()).map((text) => Number(text.slice(6)));
      expect(drawn.length).toBeLessThan(100);
      expect(drawn).toEqual(drawn.map((_, place) => drawn[0] + place));
    }

    await expectWindowAround(4999);
    await thread.evaluate((scroller) => scroller.scrollTo(0, 0));
    await expectWindowAround(0);
    await press(page, "Latest");
    await expectWindowAround(4999);
  });
});
