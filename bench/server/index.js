// npm run bench -- [--peer DIR] [NAME…], with DATABASE_URL naming a PostgreSQL on which it may make databases.
const { parseArgs } = require("node:util");
const { cleanUp } = require("./support");

const BENCHMARKS = [
  "gate",
  "federation",
  "latency",
  "neighbours",
  "scale",
  "search",
  "rules",
  "replay",
  "report",
  "memory",
  "storage",
];

async function main() {
  const { values, positionals } = parseArgs({
    options: { peer: { type: "string" } },
    allowPositionals: true,
  });
  const unknown = positionals.find((name) => !BENCHMARKS.includes(name));
  if (unknown) throw new Error(`There is no benchmark ${unknown}. They are: ${BENCHMARKS.join(", ")}.`);
  if (!process.env.DATABASE_URL)
    throw new Error("Set DATABASE_URL to a PostgreSQL on which the benchmarks may make databases.");
  for (const name of positionals.length > 0 ? positionals : BENCHMARKS)
    await require(`./${name}`)(values).finally(cleanUp);
}

main().then(
  () => process.exit(0),
  (error) => {
    console.error(error.message);
    process.exit(1);
  },
);
