import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { CLI, eventually } from "../support";
import { scratchFolder } from "./workspace";

const scratch = scratchFolder();

/** Runs the demo with one empty folder as its home, its working folder and its temporary folder. */
function demo(args, env = {}) {
  const folder = mkdtempSync(join(scratch, "run-"));
  const child = spawn(process.execPath, [CLI, "demo", ...args], {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, TMPDIR: folder, USER: "kim", ...env },
  });
  const ended = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]).then(
    ([[code], stdout, stderr]) => ({ code, stdout, stderr, left: readdirSync(folder) }),
  );
  return { child, folder, ended };
}

const decisionsIn = (stdout) =>
  [...stdout.matchAll(/((?:allowed|denied) by [\w ]+?)  +(.*)/g)].map(
    ([, who, outcome]) => `${who}: ${outcome}`,
  );

test.concurrent(
  "--yes runs the command and two tasks, denies a third, and uses none of this machine's settings",
  async () => {
    const settings = { DATABASE_URL: "not a database", PORT: "not a port", COUNTERSIGN_DATA: "data" };
    const { stdout, ...rest } = await demo(["--yes"], settings).ended;
    expect(rest).toEqual({ code: 0, stderr: "", left: [] });
    for (const shown of [
      "# sample-app",
      "No such tool available: WebFetch",
      " D README.md",
      "Create task 'Renew domain' for Sam, due Friday",
      "/tasks/2",
      "Denied by kim: We keep backups for a year.",
    ])
      expect(stdout).toContain(shown);
    expect(stdout).toMatch(
      /You try to allow it[^]*Ada, of Finance[^]*It still waits[^]*Lee, of Finance[^]*\/tasks\/3/,
    );
    expect(stdout).not.toContain("/tasks/4");
    expect(stdout).not.toContain("\u001b");
    expect(decisionsIn(stdout)).toEqual([
      "allowed by policy: executed",
      "denied by policy: never ran",
      ...Array(3).fill("allowed by kim: executed"),
      "denied by kim: never ran",
      "allowed by Ada and Lee: executed",
    ]);
  },
);

test.concurrent(
  "with no sandbox it takes typed answers, asks again about others, and denies when they end",
  async () => {
    const { child, ended } = demo([], { COUNTERSIGN_SANDBOX: "off" });
    child.stdin.end("\nyes please\n  YES \r\nNo, not Friday\r\ny");
    const { stdout, ...rest } = await ended;
    expect(rest).toEqual({ code: 0, stderr: "", left: [] });
    expect(stdout.match(/Type y to allow it/g)).toHaveLength(2);
    for (const shown of [
      "There is no sandbox",
      " D README.md",
      "Denied by kim: not Friday",
      "No answer was given.",
    ])
      expect(stdout).toContain(shown);
    expect(decisionsIn(stdout).slice(2, 6)).toEqual([
      "allowed by kim: executed",
      "denied by kim: never ran",
      "allowed by kim: executed",
      "denied by kim: never ran",
    ]);
  },
);

test("Ctrl-C leaves nothing behind", async () => {
  const { child, folder, ended } = demo([]);
  await eventually(() => expect(readdirSync(folder, { recursive: true }).length).toBeGreaterThan(1));
  child.kill("SIGINT");
  expect(await ended).toMatchObject({ code: 130, stderr: "", left: [] });
});
