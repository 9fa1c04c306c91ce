import { once } from "node:events";
import { createServer } from "node:http";
import { attach, newWorkspace } from "../support";
import { cardOf, inBrowser, newPage, openAs, press, shows } from "./support";

const MARKUP = `<img src=x onerror=alert(1)><a href="javascript:alert(2)">go</a> [go](javascript:alert(3))`;
const HOSTILE = `${MARKUP} \u202Egnp.exe\u2066\u200B`;
const SPELLED = `${MARKUP} \\u{202E}gnp.exe\\u{2066}\\u{200B}`;

inBrowser("the console's safety", () => {
  let owner;
  beforeAll(async () => ({ owner } = await newWorkspace()));

  test("markup, javascript: links and direction changes in a call's input and output stay visible text", async () => {
    await owner.put("/v1/tools/post", { operation: "create", link_path: "/url" });
    const gate = await attach(owner, { title: HOSTILE });
    await gate.call("read", "Bash", { command: `echo '${HOSTILE}'` });
    await gate.report("read", { content: HOSTILE });
    await gate.call("write", "Write", { file_path: `/etc/${HOSTILE}`, content: HOSTILE });
    await gate.call("run", "Bash", { command: `rm '${HOSTILE}'`, description: HOSTILE });
    const post = () => gate.call("post", "post", { [HOSTILE]: HOSTILE, nested: [HOSTILE] });
    await post();

    const page = await openAs(owner, `/sessions/${gate.sessionId}`, {
      viewport: { width: 1280, height: 2000 },
    });
    await press(cardOf(page, "post"), "Allow");
    await shows(page, "Approved");
    await post();
    await gate.report("post", { content: JSON.stringify({ url: "javascript:alert(4)", note: "\u202E" }) });
    await shows(page, "Executed");
    await page.getByRole("button", { name: /^Bash echo/ }).click();

    await shows(page, "Result");
    // The title; the echo's output; the file's content; the description; the parameter's name and its value.
    expect(await page.getByText(SPELLED, { exact: true }).count()).toBe(6);
    expect(await cardOf(page, "rm").locator("mark").innerText()).toBe(`rm '${SPELLED}'`);
    expect(await page.locator("html").textContent()).not.toMatch(/[\u202E\u2066\u200B]/);
    expect(await page.locator("main img, a[href^=javascript]").count()).toBe(0);
  });

  test("the risky part of a padded command is shown, however far down it is", async () => {
    const gate = await attach(owner);
    const command = `${"echo fine\n".repeat(200)}rm -rf data\n${"echo fine\n".repeat(200)}`;
    const { request_id } = await gate.call("padded", "Bash", { command });
    const page = await openAs(owner, `/requests/${request_id}`);
    expect(await page.locator("mark").innerText()).toBe("rm -rf data");
    await page.getByRole("button", { name: /^Show .* more$/ }).click();
    expect(await page.locator("article pre").textContent()).toBe(command);
  });

  test("the page has a strict policy with a fresh nonce, and another page cannot frame it", async () => {
    const [first, second] = await Promise.all(["/", "/requests/any"].map((path) => owner.send("GET", path)));
    const policy = first.headers.get("content-security-policy");
    expect(policy).toMatch(/^default-src 'none'; script-src 'self';/);
    expect(policy).not.toMatch(/unsafe|\*|https?:|data:/);
    expect(second.headers.get("content-security-policy")).not.toBe(policy);

    const framer = createServer((_, response) => {
      response.setHeader("content-type", "text/html").end(`<iframe src="${owner.url}/inbox"></iframe>`);
    }).listen(0, "127.0.0.1");
    await once(framer, "listening");
    const page = await (await newPage(owner.url)).context().browser().newPage();
    const refused = page.waitForEvent("requestfailed");
    await page.goto(`http://127.0.0.1:${framer.address().port}`).finally(() => framer.close());
    expect((await refused).failure().errorText).toBe("net::ERR_BLOCKED_BY_RESPONSE");
  });

  test.each([
    "/v1/nothing",
    "/gate/nothing",
    "/index.html.gz",
    "/assets/nothing.js",
    "/assets/..%2f..%2fcli%2fmain.js",
  ])("%s is not found, and is not the page", async (path) => {
    const response = await fetch(owner.url + path);
    expect([response.status, (await response.json()).error.code]).toEqual([404, "NOT_FOUND"]);
  });

  test("the first load of the inbox is under 250 KB of gzipped script, which can be cached for good", async () => {
    await (await attach(owner)).risky();
    const page = await openAs(owner, "/");
    await cardOf(page, "rm -rf build").waitFor();
    const scripts = await page.evaluate(() =>
      performance
        .getEntriesByType("resource")
        .filter(({ name }) => name.endsWith(".js"))
        .map(({ name, encodedBodySize }) => ({ name, encodedBodySize })),
    );
    const bytes = scripts.reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0);
    expect(bytes).toBeGreaterThan(50_000);
    expect(bytes).toBeLessThan(250_000);
    const { headers } = await fetch(scripts[0].name);
    expect([headers.get("content-encoding"), headers.get("cache-control")]).toEqual([
      "gzip",
      expect.stringContaining("immutable"),
    ]);
  });
});
