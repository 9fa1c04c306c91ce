import { readFileSync } from "node:fs";
import { attach, deny, newWorkspace } from "../support";
import { expectAccessible, inBrowser, openAs, press, shows } from "./support";

inBrowser("the audit log and usage", () => {
  let owner;
  beforeAll(async () => {
    ({ owner } = await newWorkspace());
    const gate = await attach(owner);
    for (const id of ["one", "two", "three"]) await gate.harmless(id);
    await deny(owner, gate.sessionId, (await gate.risky()).request_id);
  });

  test("the log is filtered, an entry opens, and the export holds what the filter shows", async () => {
    const page = await openAs(owner, "/audit");
    await shows(page, "echo hello");
    await page.getByLabel("What").selectOption("Answers");
    await page.getByText("echo hello").first().waitFor({ state: "detached" });
    expect(await page.locator("tbody tr").allInnerTexts()).toEqual([
      expect.stringMatching(/Answer.*rm -rf build.*The Owner/s),
    ]);

    await press(page, "Export");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("menuitem", { name: "CSV" }).click(),
    ]);
    const [, ...rows] = readFileSync(await download.path(), "utf8")
      .trim()
      .split("\n");
    expect(rows).toEqual([expect.stringMatching(/"answer","The Owner".*deny/)]);

    await press(page, "Answer");
    await page.getByRole("dialog").getByText('"decision": "deny"').waitFor();
    await expectAccessible(page);
  });

  test("usage counts the calls by verdict", async () => {
    const page = await openAs(owner, "/usage");
    await shows(page, "25% asked for approval");
    const figures = page.getByRole("table", { name: "Calls by verdict" });
    expect(await figures.locator("td").allTextContents()).toEqual(["3", "1", "0"]);
  });
});
