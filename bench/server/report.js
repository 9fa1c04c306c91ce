const { inspect, localFiles } = require("../../dist/policy");
const { milliseconds } = require("./measure");
const { residentMegabytes } = require("./memory");
const { copyRows } = require("./seed");
const { serve } = require("./support");

const CALLS = 250;

module.exports = async function report() {
  const server = await serve();
  const { call } = await server.attach();
  const command = Array.from({ length: 6000 }, (_, n) => `p${n} a`).join(";");
  const effects = inspect({ tool: "Bash", input: { command } }, localFiles({ workspace: __dirname }));
  await call(command, { effects });
  await copyRows(server, "calls", `calls, generate_series(2, ${CALLS}) AS copy`, {
    id: "gen_random_uuid()",
    tool_use_id: "gen_random_uuid()::text",
  });

  const before = residentMegabytes(server.pid);
  let peak = before;
  const sampler = setInterval(() => (peak = Math.max(peak, residentMegabytes(server.pid))), 100);
  const time = await milliseconds(() =>
    server.owner.api(`/v1/workspaces/${server.workspaceId}/question-report`),
  );
  clearInterval(sampler);
  const size = (JSON.stringify(effects).length / 1e6).toFixed(1);
  console.log(
    `Question report: ${CALLS} calls with ${size} MB of effects each in ${(time / 1000).toFixed(1)} s. Memory: ${before} MB before, ${peak} MB at most`,
  );
};
