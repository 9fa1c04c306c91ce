// Makes docs/inbox.png from the real console: npm run build && npm run screenshot
const { join } = require("node:path");
const { inspect, localFiles } = require("countersign/policy");
const { bearer } = require("../../bench/server/support");
const { onStage } = require("./support/stage");

const pageOptions = { viewport: { width: 1120, height: 720 }, deviceScaleFactor: 2, reducedMotion: "reduce" };

async function releasedAgent(owner, name, teamId, basis) {
  const card = { model: "claude-sonnet-5", capabilities: { tools: null, mcp: null } };
  const slug = name.toLowerCase().replace(" ", "-");
  const { agent, versions } = await owner("/v1/agents", { slug, name, managing_team_id: teamId, card });
  const { release } = await owner(`/v1/agents/${agent.id}/releases`, {
    version_id: versions[0].id,
    ...basis,
  });
  await owner(`/v1/agents/${agent.id}/activate`, { release_id: release.id, expected_revision: -1 });
  return agent.id;
}

onStage({ pageOptions }, async ({ url, page, owner }) => {
  const { team } = await owner("/v1/teams", { name: "Platform" });

  async function propose(agentName, title, tool, input) {
    const agent_id = await releasedAgent(owner, agentName, team.id, { runtime_profile_id: "attached" });
    const { gate_token } = await owner("/v1/attached-sessions", { agent_id, title });
    const effects = inspect({ tool, input }, localFiles({ workspace: __dirname }));
    await bearer(url, gate_token)("/gate/calls", { call_id: "one", attempt: "one", tool, input, effects });
  }

  await propose("Release bot", "Ship the checkout fix", "Bash", {
    command: "npm test && git push --force origin main",
  });
  await propose("Claude Code", "Move to the new payments API", "Edit", {
    file_path: ".env",
    old_string: "PAYMENTS_URL=https://sandbox.pay.example\nPAYMENTS_RETRIES=3\n",
    new_string: "PAYMENTS_URL=https://live.pay.example\nPAYMENTS_RETRIES=3\n",
  });
  await page.goto("/inbox");
  await page.locator("article[data-armed]").nth(1).waitFor();
  await page.evaluate(() => document.fonts.ready);
  await page.screenshot({ path: join(__dirname, "../../docs/inbox.png") });
});
