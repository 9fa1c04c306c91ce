const { readFileSync } = require("node:fs");
const { join } = require("node:path");
const { inspect, localFiles } = require("../../dist/policy");
const { milliseconds, percentile, report } = require("./measure");
const { residentMegabytes } = require("./memory");
const { copyRows } = require("./seed");
const { serve } = require("./support");

const CALLS = 100_000;

module.exports = async function replay() {
  const server = await serve();
  const { call } = await server.attach();
  const lines = readFileSync(join(__dirname, "../policy-commands.jsonl"), "utf8").trim().split("\n");
  const files = localFiles({ workspace: join(__dirname, "../..") });
  for (const recorded of lines.map((line) => JSON.parse(line)))
    await call(recorded.input.command, { effects: inspect(recorded, files) });
  await copyRows(server, "calls", `calls, generate_series(2, ${Math.ceil(CALLS / lines.length)}) AS copy`, {
    id: "gen_random_uuid()",
    tool_use_id: "gen_random_uuid()::text",
    created_at: "now() - random() * interval '30 days'",
    state: "'executed'",
    run_deadline: "NULL",
  });
  await server.sql("VACUUM ANALYZE");

  async function gateTimes(goesOn) {
    const samples = [];
    while (goesOn(samples.length)) samples.push(await milliseconds(() => call("echo hello")));
    return samples;
  }
  const quiet = (await gateTimes((count) => count < 2000)).slice(1000);
  const before = residentMegabytes(server.pid);

  let replayed;
  const replaying = milliseconds(
    async () => (replayed = await server.owner.api(`/v1/workspaces/${server.workspaceId}/replay`, {})),
  );
  const busy = await gateTimes(() => !replayed);
  const seconds = ((await replaying) / 1000).toFixed(1);
  console.log(
    `Replay: ${replayed.total} calls in ${seconds} s, ${replayed.changed} changed. Memory: ${before} MB before, ${residentMegabytes(server.pid)} MB after`,
  );
  report("The gate meanwhile, p95", "ms", percentile(busy, 0.95), "no replay", percentile(quiet, 0.95));
};
