import { execSync } from "node:child_process";
import { launchServer, ROOT } from "./launch";

/** Tests run the compiled program. Most share one server, each in a workspace of its own. */
export default async function () {
  execSync("npm run --silent compile", { cwd: ROOT, stdio: "inherit" });
  const server = await launchServer({ env: { NOTICE_ALLOW_PRIVATE_ADDRESSES: "true" } });
  globalThis.sharedServer = server;
  const { url, dataDir, databaseUrl } = server;
  process.env.SHARED_TEST_SERVER = JSON.stringify({ url, dataDir, databaseUrl });
}
