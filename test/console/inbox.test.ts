import { addPerson, attach, eventually, newWorkspace } from "../support";
import {
  cardOf,
  expectAccessible,
  expectNoSidewaysScroll,
  inBrowser,
  openAs,
  press,
  propose,
  shows,
  SMALL_PHONE,
  wireTo,
} from "./support";

/** A workspace with an attached session that every member sees. */
async function scene() {
  const ws = await newWorkspace();
  const gate = await attach(ws.owner);
  await ws.owner.post(`/v1/sessions/${gate.sessionId}/share`, { scope: "workspace" });
  return { ws, owner: ws.owner, gate };
}

const summaries = (page) => page.locator("article h2").allInnerTexts();

inBrowser("the inbox", () => {
  test("two approvers see each other's answers at once, and one who only watches cannot answer", async () => {
    const { ws, owner, gate } = await scene();
    const [admin, member] = await Promise.all([addPerson(ws, "admin"), addPerson(ws)]);
    await owner.put("/v1/tools/pay", {
      operation: "create",
      summary_template: "Pay {amount}",
      link_path: "/url",
      approvals: 2,
    });
    const { request_id } = await gate.call("pay", "pay", { amount: 40 });
    const [first, second, watcher] = await Promise.all([
      openAs(owner, "/inbox"),
      openAs(admin, "/inbox"),
      openAs(member, `/requests/${request_id}`),
    ]);

    const { request } = await member.graphql(`{ request(id: "${request_id}") { unanswerableMessage } }`);
    await shows(watcher, request.unanswerableMessage);
    expect(await watcher.getByRole("button", { name: /^(Allow|Deny)$/, disabled: true }).count()).toBe(2);

    await press(first, "Allow");
    await shows(second, "1 of 2 approvals: The Owner");
    await first.getByRole("button", { name: "You approved", disabled: true }).waitFor();
    expect(await first.getByRole("button", { name: "Deny" }).isEnabled()).toBe(true);
    await press(second, "Allow");
    await Promise.all([first, watcher].map((page) => shows(page, "Approved")));

    expect((await gate.call("pay", "pay", { amount: 40 })).run).toBe(true);
    await shows(watcher, "Running");
    await gate.report("pay", { content: JSON.stringify({ url: "https://bank.example/7" }) });
    await shows(watcher, "Executed");
    expect(await cardOf(watcher, "Pay 40").getByRole("link", { name: /bank/ }).getAttribute("href")).toBe(
      "https://bank.example/7",
    );
    await expectAccessible(watcher);
  });

  test("it works by keyboard alone, and no card moves or takes the focus as others come and go", async () => {
    const { owner, gate } = await scene();
    await propose(gate, "rm one");
    await propose(gate, "echo two && rm two");
    const page = await openAs(owner, "/sessions");
    await shows(page, "Attached session");
    await page.keyboard.type("gi");
    const two = cardOf(page, "rm two");
    expect(await two.locator("mark").innerText()).toBe("rm two");
    expect(await page.title()).toBe("(2) Inbox · Countersign");

    await page.keyboard.type("jjrkeep a ");
    const place = await two.getByRole("button", { name: "Allow" }).boundingBox();
    await gate.cancel("rm-one");
    await propose(gate, "rm three");
    await shows(cardOf(page, "rm one"), "Cancelled");
    await cardOf(page, "rm three").waitFor();
    expect(await two.getByRole("button", { name: "Allow" }).boundingBox()).toEqual(place);
    await page.keyboard.type("backup\n");
    await shows(two, "Denied by The Owner: keep a backup");
    expect((await propose(gate, "echo two && rm two")).reason).toContain("keep a backup");

    await page.keyboard.type("aja");
    await shows(page, "All clear", "Recently settled");
    expect((await propose(gate, "rm three")).run).toBe(true);
    expect(await page.title()).toBe("Inbox · Countersign");
  });

  test("a dropped connection is shown, and the inbox and a thread heal with nothing missed or doubled", async () => {
    const { owner, gate } = await scene();
    await propose(gate, "echo before");
    await propose(gate, "rm stays");
    await propose(gate, "rm goes");
    const wire = await wireTo(owner.url);
    const pages = await Promise.all(
      ["/inbox", `/sessions/${gate.sessionId}`].map((path) =>
        openAs(owner.at(wire.url), path, { viewport: { width: 1280, height: 1400 } }),
      ),
    );
    await Promise.all(pages.map((page) => cardOf(page, "rm goes").waitFor()));

    wire.cut();
    await Promise.all(pages.map((page) => shows(page, "Connection lost. Reconnecting…")));
    await press(cardOf(pages[0], "rm stays"), "Allow");
    await pages[0].getByText("The server cannot be reached").waitFor();
    await gate.cancel("rm-goes");
    await propose(gate, "echo during");
    await propose(gate, "rm comes");
    wire.mend();

    for (const page of pages) {
      await page.getByText("Connection lost").waitFor({ state: "detached" });
      await shows(cardOf(page, "rm goes"), "Cancelled");
      await shows(cardOf(page, "rm comes"), "Pending");
      expect(await summaries(page)).toEqual(["Run rm stays", "Run rm goes", "Run rm comes"]);
      expect(await page.title()).toMatch(/^\(2\) /);
    }
    expect(await pages[1].locator("button code").allInnerTexts()).toEqual(["echo before", "echo during"]);
    expect((await propose(gate, "rm stays")).state).toBe("pending");
  });

  test("on a phone it fits 320 pixels, shows an edit as a diff and a countdown, and a halt", async () => {
    const { ws, owner, gate } = await scene();
    await owner.patch(`/v1/workspaces/${ws.id}/permission-policy`, {
      writes: "auto_approve",
      countdown_seconds: 120,
    });
    await owner.put("/v1/tools/note", { operation: "create", summary_template: "Note {text}" });
    await gate.call("edit", "Edit", {
      file_path: `/etc/${"long".repeat(30)}`,
      old_string: "a\nold\n",
      new_string: "a\nnew\n",
      replace_all: true,
    });
    await gate.call("kept", "note", { text: "kept" });
    await gate.call("dropped", "note", { text: "dropped", padding: "x".repeat(3000) });
    const page = await openAs(owner, "/inbox", { viewport: SMALL_PHONE, hasTouch: true });

    const edit = cardOf(page, "Edit");
    expect([await edit.locator("del").innerText(), await edit.locator("ins").innerText()]).toEqual([
      "old",
      "new",
    ]);
    await shows(edit, "replace_all");
    expect(await cardOf(page, "Note kept").getByRole("timer").innerText()).toMatch(
      /^Approves itself in \dm \d\ds$/,
    );
    await expectNoSidewaysScroll(page);
    const clipped = await cardOf(page, "Note kept")
      .locator("div:has(> a), button span")
      .evaluateAll((parts) =>
        parts.filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.textContent),
      );
    expect(clipped).toEqual([]);
    await expectAccessible(page);
    await cardOf(page, "Note kept").getByRole("button", { name: "Approve Now" }).tap();
    await cardOf(page, "Note dropped").getByRole("button", { name: "Cancel" }).tap();
    await shows(cardOf(page, "Note kept"), "Approved");
    await shows(cardOf(page, "Note dropped"), "Denied");

    const dropped = cardOf(page, "Note dropped");
    await dropped.getByRole("button", { name: /^Show/ }).tap();
    expect(await dropped.evaluate((card) => card.scrollHeight - card.clientHeight)).toBe(0);

    await page.getByRole("link", { name: "Attached session" }).first().tap();
    await press(page, "Menu");
    await page.goBack();
    await page.getByRole("button", { name: "Menu", expanded: false }).waitFor();

    await owner.post(`/v1/workspaces/${ws.id}/halt`, { reason: "a drill" });
    await shows(page, "This workspace is halted: a drill");
  });

  test("a card goes when its session is made private, and the login form comes when the login ends", async () => {
    const { ws, owner, gate } = await scene();
    const admin = await addPerson(ws, "admin");
    await propose(gate, "rm secret");
    const page = await openAs(admin, "/inbox");
    await cardOf(page, "rm secret").waitFor();
    await owner.post(`/v1/sessions/${gate.sessionId}/share`, { scope: "private" });
    await eventually(async () => expect(await page.locator("body").innerText()).not.toContain("secret"));

    await owner.post(`/v1/members/${admin.userId}/disable`);
    await page.getByRole("heading", { name: "Log in" }).waitFor();
  });
});
