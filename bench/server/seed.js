const { randomUUID } = require("node:crypto");

/** An agent of a new team, released on the `attached` profile. Returns its id. */
async function addAgent({ owner: { api } }, ...members) {
  const { team } = await api("/v1/teams", { name: randomUUID() });
  for (const { userId } of members) await api(`/v1/teams/${team.id}/members`, { user_id: userId });
  const card = { model: "claude-sonnet-5", capabilities: { tools: null, mcp: null } };
  const { agent, versions } = await api("/v1/agents", {
    slug: randomUUID(),
    name: "Agent",
    managing_team_id: team.id,
    card,
  });
  const { release } = await api(`/v1/agents/${agent.id}/releases`, {
    version_id: versions[0].id,
    runtime_profile_id: "attached",
  });
  await api(`/v1/agents/${agent.id}/activate`, { release_id: release.id, expected_revision: -1 });
  return agent.id;
}

/** Copies rows of a table, which the API made, far faster than the API could. `changes` are SQL, by column. */
async function copyRows(server, table, from, changes) {
  const { rows } = await server.sql(
    "SELECT column_name FROM information_schema.columns WHERE table_name = $1 AND is_generated = 'NEVER' AND is_identity = 'NO'",
    [table],
  );
  const columns = rows.map(({ column_name }) => column_name);
  const values = columns.map((column) => changes[column] ?? `${table}.${column}`);
  await server.sql(`INSERT INTO ${table} (${columns}) SELECT ${values} FROM ${from}`);
}

module.exports = { addAgent, copyRows };
