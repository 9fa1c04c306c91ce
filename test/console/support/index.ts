import { readFileSync } from "node:fs";
import { PASSWORD } from "../../support";
import { buildConsole } from "./build";
import { CHROMIUM, launchChromium } from "./chromium";

export * from "./cards";
export * from "./controls";
export { wireTo } from "./wire";

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 375, height: 740 };
export const SMALL_PHONE = { width: 320, height: 640 };

const AXE = readFileSync(require.resolve("axe-core/axe.min.js"), "utf8");

let browser;
/** Uncaught errors, breaches of the content security policy and requests to another host. Each fails its test. */
const faults = [];

/** A `describe` whose tests can open pages. It skips without Chromium, except in CI. */
export function inBrowser(title, tests, options?) {
  (CHROMIUM || process.env.CI ? describe : describe.skip)(title, () => {
    beforeAll(async () => {
      [browser] = await Promise.all([launchChromium(options), buildConsole()]);
    });
    afterEach(async () => {
      await Promise.all(browser.contexts().map((context) => context.close()));
      expect(faults.splice(0)).toEqual([]);
    });
    afterAll(() => browser?.close());
    tests();
  });
}

/** A page in a browser of its own, with nobody logged in. It closes when the test ends. */
export async function newPage(baseURL, { alsoAt = baseURL, ...options } = {}) {
  const context = await browser.newContext({
    baseURL,
    viewport: DESKTOP,
    reducedMotion: "reduce",
    ...options,
  });
  context.setDefaultTimeout(20_000);
  context.on("weberror", (error) => faults.push(error.error().stack));
  context.on(
    "console",
    (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()),
  );
  context.on(
    "request",
    (request) =>
      [baseURL, alsoAt].some((own) => request.url().startsWith(`${own}/`)) || faults.push(request.url()),
  );
  return context.newPage();
}

/** Opens the console at `path`, logged in as this person (an `Api` with an email address). */
export async function openAs(person, path, options = {}) {
  const page = await newPage(person.url, options);
  await page.request.post("/v1/auth/login", {
    data: { email: person.email, password: person.password ?? PASSWORD },
    headers: { "x-requested-with": "test" },
    failOnStatusCode: true,
  });
  if (path) await page.goto(path);
  return page;
}

/** Waits until nothing is loading, then fails on any serious fault that axe finds, in light and in dark. */
export async function expectAccessible(page) {
  await page.getByRole("heading").first().waitFor();
  await page.waitForFunction(() => !document.querySelector("[aria-label=Loading]"));
  await page.evaluate(`window.axe || (() => { ${AXE} })()`);
  for (const [colorScheme, options] of [
    ["dark", { runOnly: ["color-contrast"] }],
    ["light", {}],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.locator(`html[data-mantine-color-scheme=${colorScheme}]`).waitFor({ state: "attached" });
    // A colour that is still on its way from the other scheme would be measured as it is.
    await page.waitForFunction(() =>
      document
        .getAnimations()
        .every((each) => !(each instanceof CSSTransition && each.effect.target.checkVisibility())),
    );
    const { violations } = await page.evaluate(
      (options) => axe.run({ ...options, preload: false, resultTypes: ["violations"] }),
      options,
    );
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ nodes }) =>
        nodes.map(({ html, failureSummary }) => `${page.url()}, ${colorScheme}: ${html}\n${failureSummary}`),
      );
    expect(serious).toEqual([]);
  }
}

export async function expectNoSidewaysScroll(page) {
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
    page.viewportSize().width,
  );
}

/** A box or a radio button counts with its label. */
export async function expectTappable(page) {
  const small = await page.locator("a, button, select, summary, textarea, input").evaluateAll((controls) =>
    controls
      .filter(
        (control) => control.checkVisibility({ visibilityProperty: true }) && control.hash !== "#content",
      )
      .filter((control) => {
        const box = control.closest(
          "[class*=-body]:has(> * > input), .mantine-SegmentedControl-control, .mantine-Input-wrapper",
        );
        const { width, height } = ((control.matches("input") && box) || control).getBoundingClientRect();
        return height < 43.5 || (width < 43.5 && !control.matches("a"));
      })
      .map((control) => `${location.pathname}: ${control.outerHTML.slice(0, 200)}`),
  );
  expect(small).toEqual([]);
}
