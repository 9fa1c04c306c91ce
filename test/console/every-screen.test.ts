import { newWorkspace } from "../support";
import {
  DESKTOP,
  expectAccessible,
  expectNoSidewaysScroll,
  expectTappable,
  inBrowser,
  openAs,
  press,
  shows,
  SMALL_PHONE,
  visit,
} from "./support";
import { liveIn } from "./support/lived-in";

inBrowser("every screen", () => {
  test("it loads, axe finds no serious fault in light or dark, and it fits a phone", async () => {
    const ws = await newWorkspace();
    const [addresses, page] = await Promise.all([liveIn(ws), openAs(ws.owner, "/")]);
    for (const address of addresses) {
      await page.setViewportSize(DESKTOP);
      await visit(page, address);
      await expectAccessible(page);
      expect(
        await page.getByRole("heading", { name: /^(No such|This .*could not|You may not)/ }).count(),
      ).toBe(0);
      await page.setViewportSize(SMALL_PHONE);
      await expectNoSidewaysScroll(page);
      await expectTappable(page);
    }
  }, 240_000);

  test("one that cannot be read says so, and can be tried again", async () => {
    const page = await openAs((await newWorkspace()).owner, "/keys");
    await shows(page, "No keys yet");
    await page.route("/graphql", (route) => route.abort());
    await page.getByRole("link", { name: "Agents" }).click();
    await shows(page, "This could not be loaded");
    await expectAccessible(page);
    // The outage lasts until the press, or the screen could recover by itself first.
    await page.evaluate(() => addEventListener("click", () => (window.isMended = true), true));
    await page.route("/graphql", async (route) =>
      (await page.evaluate(() => window.isMended).catch(() => false)) ? route.continue() : route.abort(),
    );
    await press(page, "Try again");
    await shows(page, "No agents yet");
  });
});
