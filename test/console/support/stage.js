// For scripts that run outside jest: the built program on the embedded store, and its owner's browser.
const { randomBytes } = require("node:crypto");
const { mkdtempSync, rmSync } = require("node:fs");
const { tmpdir } = require("node:os");
const { join } = require("node:path");
const { cleanUp, client, countersign } = require("../../../bench/server/support");
const { launchChromium } = require("./chromium");

async function onStage({ serveArgs = [], pageOptions }, play) {
  const dataDir = mkdtempSync(join(tmpdir(), "countersign-stage-"));
  const secret = randomBytes(24).toString("hex");
  const browser = await launchChromium();
  try {
    const env = { BOOTSTRAP_TOKEN: secret, WORKER_TOKEN: `worker-${secret}` };
    const { url } = await countersign(["serve", "--data", dataDir, ...serveArgs], undefined, env);
    const login = { email: "owner@example.com", password: secret };
    const names = { display_name: "Owner", workspace_name: "Example", workspace_slug: "example" };
    await client(url)("/v1/auth/bootstrap", { bootstrap_token: secret, ...login, ...names });
    const { cookie } = await client(url)("/v1/auth/login", login);
    const page = await browser.newPage({ baseURL: url, ...pageOptions });
    const [name, value] = cookie.split("=");
    await page.context().addCookies([{ name, value, url }]);
    await play({ url, page, owner: client(url, { cookie }), workerToken: env.WORKER_TOKEN });
  } finally {
    await browser.close();
    await cleanUp();
    rmSync(dataDir, { recursive: true });
  }
}

module.exports = { onStage };
