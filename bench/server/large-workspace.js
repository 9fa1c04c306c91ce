const { times } = require("./measure");
const { addAgent, copyRows } = require("./seed");
const { serve } = require("./support");

const AGENTS = 100;
const CALLS_PER_SESSION = 10;
const OPEN_REQUESTS = 200;

const INBOX =
  "{ pendingRequests(first: 50) { nodes { id summary answerable session { id agent { name } } } } }";

/** Its owner sees every session, and its member 1% of them. `callColumns` are SQL for the calls' columns. */
async function largeWorkspace(sessionCount, callColumns = {}) {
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
    ...callColumns,
  });
  await times(OPEN_REQUESTS, (place) => templates[place % AGENTS].call("rm -rf build"));
  // Or a long run would be timed beside an empty inbox.
  await server.sql("UPDATE calls SET expires_at = now() + interval '1 day' WHERE state = 'pending'");
  await server.sql("VACUUM ANALYZE");
  return { server, member };
}

module.exports = { INBOX, largeWorkspace };
