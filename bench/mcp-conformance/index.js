// Runs the official MCP conformance suite against a server, directly and through /mcp. See docs/mcp-by-url.md.
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { mkdtempSync, readdirSync, readFileSync, rmSync } = require("node:fs");
const { createServer, request } = require("node:http");
const { tmpdir } = require("node:os");
const { join } = require("node:path");
const { pipeline } = require("node:stream/promises");
const { Client, StreamableHTTPClientTransport } = require("@modelcontextprotocol/client");
const { cleanUp, serve } = require("../server/support");
const { startUpstream } = require("./upstream");

const [suite, ...suiteArgs] = process.argv.slice(2);
const REVISIONS = ["2025-11-25", "2026-07-28"];

/** The suite sends no credential, so this adds the key, and changes nothing else. */
async function startKeyAdder(target) {
  const adder = createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${target.key}` };
    const onward = request(target.url, { method: incoming.method, headers }, (answer) => {
      outgoing.writeHead(answer.statusCode, answer.headers).flushHeaders();
      pipeline(answer, outgoing).catch(() => {});
    });
    outgoing.on("close", () => onward.destroy());
    incoming.pipe(onward.on("error", () => outgoing.destroy()));
  });
  await once(adder.listen(0, "127.0.0.1"), "listening");
  return {
    origin: `http://127.0.0.1:${adder.address().port}`,
    close: () => adder.close().closeAllConnections(),
  };
}

/** Nobody is there to approve, so each tool is declared a read. Its calls still pass the gate. */
async function register({ api }, url) {
  const client = new Client({ name: "conformance", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  const { tools } = await client.listTools();
  await client.close();
  await api("/v1/mcp-servers/fixture", { url }, "PUT");
  await api("/v1/tools", {
    tools: tools.map(({ name }) => ({ name: `mcp__fixture__${name}`, operation: "read" })),
  });
}

/** Each scenario's checks, by its name. */
async function runSuite(url, revision) {
  const folder = mkdtempSync(join(tmpdir(), "countersign-conformance-"));
  const args = ["server", "--url", url, "--suite", "all", "--spec-version", revision, "--output-dir", folder];
  const env = { PATH: process.env.PATH, HOME: folder };
  await once(spawn(suite, [...suiteArgs, ...args], { env, stdio: ["ignore", "ignore", "inherit"] }), "close");
  const scenarios = readdirSync(folder).map((name) => [
    name.replace(/^server-|-\d{4}-\d\d-\d\dT.*$/g, ""),
    JSON.parse(readFileSync(join(folder, name, "checks.json"), "utf8")),
  ]);
  rmSync(folder, { recursive: true });
  if (scenarios.length === 0) throw new Error("The suite ran no scenario.");
  return scenarios;
}

function report(title, scenarios) {
  const failed = scenarios.filter(([, checks]) => checks.some(({ status }) => status === "FAILURE"));
  const passed = scenarios.flatMap(([, checks]) => checks).filter(({ status }) => status === "SUCCESS");
  console.log(
    `${title}: ${failed.length} of ${scenarios.length} scenarios fail, and ${passed.length} checks pass`,
  );
  for (const [name, checks] of scenarios) {
    for (const { status, id, errorMessage } of checks)
      if (status !== "SUCCESS" && status !== "INFO")
        console.log(`  ${status} ${name} ${id}: ${errorMessage ?? ""}`);
  }
}

/** The suite only notes some shortfalls, which then show as checks that no longer pass. */
function reportLost(direct, through) {
  const passing = (scenarios) =>
    scenarios.flatMap(([name, checks]) =>
      checks.filter(({ status }) => status === "SUCCESS").map(({ id }) => `${name} ${id}`),
    );
  const kept = passing(through);
  for (const check of passing(direct))
    if (!kept.includes(check)) console.log(`  passes only directly: ${check}`);
}

async function main() {
  if (!suite) throw new Error("Give the command that starts the suite.");
  const target = {};
  const [upstream, adder] = [await startUpstream(), await startKeyAdder(target)];
  try {
    const server = await serve({ PUBLIC_URL: adder.origin });
    await register(server.owner, upstream.url);
    Object.assign(target, { url: `${server.url}/mcp/fixture`, key: await server.owner.key("read", "write") });
    for (const revision of REVISIONS) {
      const direct = await runSuite(upstream.url, revision);
      const through = await runSuite(`${adder.origin}/mcp`, revision);
      report(`${revision}, directly`, direct);
      report(`${revision}, through /mcp`, through);
      reportLost(direct, through);
    }
  } finally {
    upstream.close();
    adder.close();
    await cleanUp();
  }
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
