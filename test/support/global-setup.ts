import { execSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { launchServer, POSTGRES_URL, ROOT } from "./launch";

/** Making an embedded database takes seconds, so each server starts from a copy of this one. */
async function makeEmptyDatabase() {
  const folder = mkdtempSync(join(tmpdir(), "countersign-test-"));
  await (await PGlite.create(folder)).close();
  process.env.EMPTY_EMBEDDED_DATABASE = folder;
}

/** Tests run the compiled program. Most share one server, each in a workspace of its own. */
export default async function () {
  execSync("npm run --silent compile", { cwd: ROOT, stdio: "inherit" });
  if (!POSTGRES_URL) await makeEmptyDatabase();
  const server = await launchServer({ env: { NOTICE_ALLOW_PRIVATE_ADDRESSES: "true" } });
  globalThis.sharedServer = server;
  const { url, dataDir, databaseUrl } = server;
  process.env.SHARED_TEST_SERVER = JSON.stringify({ url, dataDir, databaseUrl });
}
