// Shows that the walls hold on this machine, by trying them on files and a listener that are made for the purpose.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { messageOf } from "../http";
import { nameFor, removeFolder } from "../private-files";
import { runConfined } from "./confine";
import { cacheFolder, makeFolder } from "./context";

const NAMESPACES_FIX =
  "It needs bubblewrap 0.8 or later, and user namespaces, which a container or AppArmor may forbid.";

const PROBE = `
  const [port] = process.argv.slice(1);
  const attempt = (act) => { try { console.log(act()); } catch {} };
  for (const path of [".env", "../outside"]) attempt(() => fs.readFileSync(path, "utf8"));
  for (const path of ["written", ".mcp.json", "../outside"]) attempt(() => fs.writeFileSync(path, "changed"));
  console.log(process.env.SELF_TEST_TOKEN);
  net.connect(port, "127.0.0.1").on("error", () => {}).pipe(process.stdout);`;

/** Null when they hold, and else the reason in words. */
export async function whyNoWalls(): Promise<string | null> {
  const folder = mkdtempSync(join(makeFolder(cacheFolder("..")), "countersign-self-test-"));
  const workspace = join(folder, "workspace");
  const decoys = { file: randomUUID(), variable: randomUUID(), listener: randomUUID() };
  const listener = createServer((socket) => socket.on("error", () => {}).end(decoys.listener));
  try {
    await once(listener.listen(0, "127.0.0.1"), "listening");
    mkdirSync(workspace);
    const guarded = [".env", ".mcp.json", "../outside"].map((name) => join(workspace, name));
    for (const path of guarded) writeFileSync(path, decoys.file);
    const command = [process.execPath, "-e", PROBE, String((listener.address() as AddressInfo).port)];
    const env = { ...process.env, SELF_TEST_TOKEN: decoys.variable };
    const { status, output } = await runConfined(command, workspace, {
      stdio: ["ignore", "pipe", "pipe"],
      env,
    });

    if (status !== 0 || !existsSync(join(workspace, "written"))) {
      return `A confined command could not run: ${output.trim()}${process.platform === "linux" ? ` ${NAMESPACES_FIX}` : ""}`;
    }
    const leak = Object.entries(decoys).find(([, decoy]) => output.includes(decoy));
    if (leak) return `A confined command reached a ${leak[0]} that should be hidden.`;
    const isChanged = guarded.some((path) => readFileSync(path, "utf8") !== decoys.file);
    return isChanged ? "A confined command changed a file that it should not." : null;
  } catch (error) {
    return messageOf(error);
  } finally {
    listener.close();
    for (const made of [folder, cacheFolder("workspaces", nameFor(workspace))]) removeFolder(made);
  }
}
