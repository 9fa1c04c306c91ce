const { checkPromises } = require("./checks");

function tally(values) {
  const counts = new Map();
  for (const value of values.sort()) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].map(([value, count]) => `${count} ${value}`).join(", ");
}

/** Prints a line for each promise, and returns whether all were kept. */
function report(evidence) {
  console.log(`Kills: ${tally(evidence.kills.map(({ kind }) => kind))}`);
  console.log(
    `Calls: ${tally(evidence.calls.map(({ state, cause }) => (cause ? `${state} (${cause})` : state)))}`,
  );
  const results = checkPromises(evidence);
  for (const { promise, total, broken } of results) {
    console.log(`${broken.length > 0 ? "FAIL" : "ok  "} ${total - broken.length} of ${total} ${promise}`);
    for (const name of broken.slice(0, 5)) console.log(`       ${name}`);
  }
  return results.every(({ broken }) => broken.length === 0);
}

module.exports = { report };
