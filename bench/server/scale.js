// A member who sees 1% of the sessions, in a large workspace and in one a tenth of its size.
const { INBOX, largeWorkspace } = require("./large-workspace");
const { median, milliseconds, report } = require("./measure");

const SAMPLES = 400;

async function workspaceOf(sessionCount) {
  const { server, member } = await largeWorkspace(sessionCount);
  const ask = (query) => () => member.api("/graphql", { query });
  const { call } = await server.attach(member);
  return {
    "The gate": () => call("echo hello"),
    "The inbox": ask(INBOX),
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
