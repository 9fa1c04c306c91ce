// Searches of a million calls, beside the inbox, for words of every frequency.
const { setTimeout: sleep } = require("node:timers/promises");
const { PLACE_ALL_CALLS } = require("../../dist/store/migrations/21-search-bitmaps");
const { INBOX, largeWorkspace } = require("./large-workspace");
const { median, milliseconds, report } = require("./measure");

const SAMPLES = 60;
const SEARCH =
  "query ($q: String) { calls(q: $q, first: 50) { nodes { id summary verdict session { id agent { name } } } } }";

const NUMBER = "abs(hashtext(copy.id::text || place)::bigint)";
const PICKS = [2, 10, 100, 1000].map((one) => `' of${one}is' || ${NUMBER} / 7 % ${one}`);
const COMMAND = `'tool run --file src/f' || ${NUMBER} % 500000 || ${PICKS.join(" || ")}
  || CASE WHEN copy.created_at < now() - interval '270 days' THEN ' retired' ELSE '' END`;

const QUERIES = {
  "a word in every call": "tool",
  "a word in a tenth": "of10is3",
  "a word in a hundredth": "of100is3",
  "a word in a thousandth": "of1000is3",
  "a word in a few, with common ones": "tool run f12345",
  "a word in none": "absent",
  "two words, each in half, that are never together": "of2is0 of2is1",
  "a word in all of the oldest tenth, and in no later call": "retired",
};

/** As after an upgrade. */
async function indexAll(server) {
  const took = await milliseconds(async () => {
    await server.sql(`TRUNCATE search_queue, search_groups, search_terms; ${PLACE_ALL_CALLS}`);
    while ((await server.sql("SELECT FROM search_groups WHERE bit_count(waiting) > 0 LIMIT 1")).rowCount)
      await sleep(1000);
  });
  await server.sql("VACUUM FULL ANALYZE search_groups, search_terms");
  const { rows } = await server.sql(
    "SELECT (pg_total_relation_size('search_groups') + pg_total_relation_size('search_terms')) / count(*) AS bytes FROM calls",
  );
  console.log(
    `A million calls are indexed in ${Math.round(took / 1000)} s, at ${rows[0].bytes} bytes each, packed`,
  );
}

module.exports = async function search() {
  const { server, member } = await largeWorkspace(100_000, {
    input: `json_build_object('command', ${COMMAND})`,
    summary: `'Run ' || ${COMMAND}`,
  });
  await indexAll(server);
  for (const [who, { api }] of Object.entries({ "sees 1%": member, "sees all": server.owner })) {
    for (const [name, q] of Object.entries(QUERIES)) {
      const [searches, inboxes] = [[], []];
      for (let turn = 0; turn < SAMPLES; turn++) {
        searches.push(await milliseconds(() => api("/graphql", { query: SEARCH, variables: { q } })));
        inboxes.push(await milliseconds(() => api("/graphql", { query: INBOX })));
      }
      report(`Someone who ${who}, ${name}`, "ms", median(searches), "their inbox", median(inboxes));
    }
  }
};
