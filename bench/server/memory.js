const { execFileSync } = require("node:child_process");
const { setTimeout: sleep } = require("node:timers/promises");
const { serve } = require("./support");

const IDLE_SECONDS = 30;

function residentMegabytes(pid) {
  return Math.round(Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)])) / 1024);
}

module.exports = async function memory() {
  const { pid } = await serve();
  const atStart = residentMegabytes(pid);
  await sleep(IDLE_SECONDS * 1000);
  console.log(
    `Memory of serve: ${atStart} MB when it is set up, and ${residentMegabytes(pid)} MB after ${IDLE_SECONDS} idle seconds`,
  );
};
module.exports.residentMegabytes = residentMegabytes;
