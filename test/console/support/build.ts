import { execSync } from "node:child_process";
import { mkdirSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { eventually, ROOT, sharedServer } from "../../support";

/** Builds the console once in a run: the test file that makes the folder builds, and the others wait for it. */
export async function buildConsole() {
  const claim = join(sharedServer().dataDir, "console-build");
  const finished = join(claim, "finished");
  if (mkdirSync(claim, { recursive: true })) {
    try {
      // Under jest's NODE_ENV of "test", Vite would bundle React's development build.
      execSync("npm run --silent build:console", {
        cwd: ROOT,
        env: { ...process.env, NODE_ENV: "production" },
      });
    } finally {
      writeFileSync(finished, "");
    }
  }
  await eventually(async () => expect(existsSync(finished)).toBe(true), 80_000);
}
