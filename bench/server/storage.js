const { randomUUID } = require("node:crypto");
const { readFileSync, readdirSync } = require("node:fs");
const { join } = require("node:path");
const { serve } = require("./support");

const CALLS = 1000;
const RESULT_LENGTH = 10 * 1024;

function sourceText() {
  const folder = join(__dirname, "../../subgraphs");
  const files = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".ts"));
  return files.map((name) => readFileSync(join(folder, name), "utf8")).join("\n");
}

/** Every table with its indexes, once the audit log is sealed and vacuum has run. */
async function bytesStored(server, vacuum) {
  await server.owner.api("/v1/audit?limit=1");
  await server.sql(vacuum);
  const { rows } = await server.sql(
    "SELECT sum(pg_total_relation_size(relid)) AS bytes FROM pg_stat_user_tables",
  );
  return Number(rows[0].bytes);
}

module.exports = async function storage() {
  const text = sourceText();
  const server = await serve({ RATE_LIMIT_PER_SECOND: "100000" });
  const { call, gate } = await server.attach();
  const before = await bytesStored(server, "VACUUM FULL");
  for (let n = 0; n < CALLS; n++) {
    const id = randomUUID();
    await call(`echo file-${n}`, { call_id: id });
    const start = (n * 7919) % (text.length - RESULT_LENGTH);
    const content = text.slice(start, start + RESULT_LENGTH);
    await gate(`/gate/calls/${id}/result`, { attempt: "one", is_error: false, content });
    // The run is too short for autovacuum, which lets new rows use the room of updated ones.
    if (n % (CALLS / 10) === 0) await server.sql("VACUUM");
  }
  const kilobytes = async (vacuum) =>
    (((await bytesStored(server, vacuum)) - before) / CALLS / 1024).toFixed(1);
  console.log(
    `A call with a result of 10 KB: ${await kilobytes("VACUUM")} KB as written, ${await kilobytes("VACUUM FULL")} KB packed`,
  );
};
