// Scrolls a short thread and one of 5,000 events by the same steps, and compares the time of a frame.
const { onStage } = require("../test/console/support/stage");
const { percentile } = require("./server/measure");
const { bearer } = require("./server/support");

const LENGTHS = [500, 5000];
const FRAMES = 200;
const PIXELS_A_FRAME = 60;
const ROUNDS = 3;

async function threadOf(length, { url, owner, workerToken }) {
  const { session_id } = await owner("/v1/sessions", { message: "Go", profile_id: "general" });
  const claim = await bearer(url, workerToken)("/graphql", {
    query: "mutation { claimTurn(sandboxed: true) { leaseToken } }",
  });
  const runner = bearer(url, claim.data.claimTurn.leaseToken);
  for (let from = 0; from < length; from += 100) {
    const events = Array.from({ length: 100 }, (_, n) => ({
      type: "ASSISTANT",
      data: { text: `${"Some words of a reply. ".repeat(1 + (n % 12))}(${from + n + 1})` },
    }));
    const query = "mutation ($events: [EngineEventInput!]!) { renewLease appendEvents(events: $events) }";
    await runner("/graphql", { query, variables: { events } });
  }
  await runner("/graphql", { query: 'mutation { finishTurn(input: { outcome: COMPLETED, text: "" }) }' });
  return { length, sessionId: session_id, opening: [], frames: [] };
}

/** Runs in the page. */
async function scrollUp(scroller, { frames, pixels }) {
  const frame = () => new Promise(globalThis.requestAnimationFrame);
  const times = [await frame()];
  while (times.length <= frames) {
    scroller.scrollTop -= pixels;
    times.push(await frame());
  }
  return times.slice(1).map((time, place) => time - times[place]);
}

onStage({ serveArgs: ["--no-worker"] }, async (stage) => {
  const { page } = stage;
  const threads = [];
  for (const length of LENGTHS) threads.push(await threadOf(length, stage));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { length, sessionId, opening, frames } of threads) {
      const start = performance.now();
      await page.goto(`/sessions/${sessionId}`);
      await page.getByText(`(${length})`).waitFor();
      opening.push(performance.now() - start);
      const scroller = page.getByRole("region", { name: "Thread" });
      frames.push(...(await scroller.evaluate(scrollUp, { frames: FRAMES, pixels: PIXELS_A_FRAME })));
    }
  }
  const mean = ({ frames }) => frames.reduce((sum, time) => sum + time) / frames.length;
  console.table(
    threads.map((thread) => ({
      events: thread.length,
      "opens in, ms": Math.round(percentile(thread.opening, 0.5)),
      "median frame, ms": percentile(thread.frames, 0.5).toFixed(1),
      "95th, ms": percentile(thread.frames, 0.95).toFixed(1),
      "mean, against the short thread": (mean(thread) / mean(threads[0])).toFixed(2),
    })),
  );
});
