// An allowed call's p95 beside one caller of another workspace who stays inside every limit.
const { once } = require("node:events");
const { setTimeout: sleep } = require("node:timers/promises");
const { milliseconds, percentile, report, times } = require("./measure");
const { hundredRules, rulesFile } = require("./rules-file");
const { helper, serve } = require("./support");

const NEIGHBOURS = {
  command: "a 59 KB command with no effects",
  query: "a query of one field 490 times",
  rows: "an input of 90,000 rows",
  burst: "50 calls at once in one session",
};
const ROUNDS = 2;
const CALLS = 800;
const EVERY_MS = 25;

/** Calls leave on time whether or not the last has come back, so a stall counts for all that it delays. */
function timeCalls(sessions) {
  return times(CALLS, async (place) => {
    await sleep(place * EVERY_MS);
    return milliseconds(async () => {
      if (!(await sessions[place % sessions.length].call("echo hello")).run)
        throw new Error("The call was not allowed.");
    });
  });
}

module.exports = async function neighbours() {
  const server = await serve();
  const other = await server.addWorkspace("neighbour");
  const source = rulesFile([
    ...hundredRules("Bash").slice(0, 50),
    ...hundredRules("mcp__sheets__append", "more").slice(0, 50),
  ]);
  for (const { owner, workspaceId } of [server, other])
    await owner.api(`/v1/workspaces/${workspaceId}/rules`, { source, expected_revision: 0 }, "PUT");
  const sessions = await times(20, () => server.attach());
  const neighbour = helper("peers/bad-neighbour.js", server.url, (await other.attach()).gateToken);
  await once(neighbour, "message");
  await timeCalls(sessions);

  for (const [kind, words] of Object.entries(NEIGHBOURS)) {
    const [alone, beside, rounds] = [[], [], []];
    for (let round = 0; round < ROUNDS; round++) {
      alone.push(...(await timeCalls(sessions)));
      neighbour.send(kind);
      beside.push(...(await timeCalls(sessions)));
      neighbour.send(null);
      rounds.push((await once(neighbour, "message"))[0]);
    }
    report(`p95 beside ${words}`, "ms", percentile(beside, 0.95), "the same alone", percentile(alone, 0.95));
    const sent = rounds.reduce((sum, round) => sum + round.sent, 0);
    const statuses = [...new Set(rounds.flatMap((round) => round.statuses))];
    console.log(
      `  The slowest took ${Math.round(Math.max(...beside))} ms. The neighbour sent ${sent}, and got ${statuses}.`,
    );
  }
};
