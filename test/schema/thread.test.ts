import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "../server/support";
import { ROOT } from "../support";

const ECHO = `
  const { parentPort } = require("node:worker_threads");
  parentPort.on("message", (job) => {
    while (job === "spin");
    if (job !== "throw") parentPort.postMessage(job);
    if (job.endsWith("throw")) throw new Error("It broke.");
  });`;

/** Runs `work` in a process of its own, which must then end by itself, and gives what it returned. */
function outcomeOf(work) {
  const file = join(temporaryFolder(), "echo.js");
  writeFileSync(file, ECHO);
  const script = `
    const thread = new (require("./dist/schema/thread").Thread)(process.argv[1]);
    const serving = setInterval(() => {}, 1000);
    (async () => { ${work} })().then((outcome) => {
      console.log(JSON.stringify(outcome));
      clearInterval(serving);
    });`;
  const options = { cwd: ROOT, encoding: "utf8", timeout: 60_000 } as const;
  return JSON.parse(execFileSync(process.execPath, ["-e", script, file], options));
}

test("owners take turns", () => {
  const order = outcomeOf(`
    const order = [];
    await Promise.all(["a1", "a2", "a3", "b1", "b2"].map(async (job) => order.push(await thread.run(job, job[0]))));
    return order;`);
  expect(order).toEqual(["a1", "b1", "a2", "b2", "a3"]);
});

test("a thread that crashes, in a job or after one, is replaced", () => {
  const outcomes = outcomeOf(`
    const outcomes = [await thread.run("throw").catch(String), await thread.run("answer, then throw")];
    while (thread.worker) await require("node:timers/promises").setImmediate();
    return [...outcomes, await thread.run("next")];`);
  expect(outcomes).toEqual(["Error: It broke.", "answer, then throw", "next"]);
});

test("a job that nobody waits for does not keep the process alive", () => {
  expect(outcomeOf(`thread.run("spin"); return "stopped";`)).toBe("stopped");
});
