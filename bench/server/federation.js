const { deepStrictEqual } = require("node:assert");
const { join } = require("node:path");
const { compareRates, report, times } = require("./measure");
const { addAgent } = require("./seed");
const { bearer, countersign, listening, serve } = require("./support");

const CONNECTIONS = 16;
const SESSIONS = 10;
const QUERY = {
  query: `{ sessions(first: ${SESSIONS}) { nodes { id status agent { name } pendingRequests { id summary answerable expiresAt } } } }`,
};

module.exports = async function federation() {
  const server = await serve();
  const member = await server.addMember();
  const agent_id = await addAgent(server, member);
  await times(SESSIONS, async () => (await server.attach(member, { agent_id })).call("rm -rf build"));

  const urls = {};
  for (const name of ["sessions", "agents", "approvals"])
    urls[name] = (await countersign(["subgraph", name], server.databaseUrl, { PUBLIC_URL: server.url })).url;
  const stock = await listening([join(__dirname, "peers/stock-gateway.js")], {
    SUBGRAPH_URLS: JSON.stringify(urls),
  });

  const key = await member.key("read", "approve");
  const askers = [server, stock].map(
    ({ url }) =>
      () =>
        bearer(url, key)("/graphql", QUERY),
  );
  deepStrictEqual(await askers[0](), await askers[1]());
  const [ours, theirs] = await compareRates(askers.map((ask) => Array(CONNECTIONS).fill(ask)));
  report("Queries over three subgraphs", "a second", ours, "a stock gateway", theirs);
};
