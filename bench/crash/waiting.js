const { setTimeout: sleep } = require("node:timers/promises");

async function waitFor(isDone, timeoutMs, what) {
  const deadline = Date.now() + timeoutMs;
  while (!(await isDone())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await sleep(10);
  }
}

module.exports = { waitFor };
