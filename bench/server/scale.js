// A member who sees 1% of the sessions, in a large workspace and in one a tenth of its size.
const { median, milliseconds, report, times } = require("./measure");
const { addAgent, copyRows } = require("./seed");
const { serve } = require("./support");

const AGENTS = 100;
const CALLS_PER_SESSION = 10;
const OPEN_REQUESTS = 200;
const SAMPLES = 400;

async function workspaceOf(sessionCount) {
  const server = await serve();
  const member = await server.addMember();
  const templates = [];
  for (let place = 0; place < AGENTS; place++) {
    const agent_id = await addAgent(server, ...(place === 0 ? [member] : []));
    templates.push(await server.attach(server.owner, { agent_id }));
  }
  await templates[0].call("echo hello");
  await copyRows(server, "sessions", `sessions, generate_series(2, ${sessionCount / AGENTS}) AS copy`, {
    id: "gen_random_uuid()",
    created_at: "now() - random() * interval '300 days'",
  });
  await copyRows(server, "calls", `calls, sessions copy, generate_series(1, ${CALLS_PER_SESSION}) AS place`, {
    id: "gen_random_uuid()",
    session_id: "copy.id",
    tool_use_id: "place::text",
    created_at: "copy.created_at",
    state: "'executed'",
    run_deadline: "NULL",
  });
  await times(OPEN_REQUESTS, (place) => templates[place % AGENTS].call("rm -rf build"));
  await server.sql("VACUUM ANALYZE");

  const ask = (query) => () => member.api("/graphql", { query });
  const { call } = await server.attach(member);
  return {
    "The gate": () => call("echo hello"),
    "The inbox": ask(
      "{ pendingRequests(first: 50) { nodes { id summary answerable session { id agent { name } } } } }",
    ),
    "The first page of sessions": ask("{ sessions(first: 50) { nodes { id title status agent { name } } } }"),
    "The counts of sessions": ask("{ sessionCounts { total needsInput } }"),
  };
}

module.exports = async function scale() {
  const workspaces = [await workspaceOf(100_000), await workspaceOf(10_000)];
  for (const measure of Object.keys(workspaces[0])) {
    const samples = [[], []];
    for (let turn = 0; turn < SAMPLES; turn++) {
      for (const place of [0, 1]) samples[place].push(await milliseconds(workspaces[place][measure]));
    }
    report(
      `${measure}, with 100,000 sessions and a million calls`,
      "ms",
      median(samples[0]),
      "a tenth of that",
      median(samples[1]),
    );
  }
};
